import type { MatchSetup } from '../scene.js';
import type { Ball, Extras, Grid, Player, Snapshot, Surface, Update } from '../../../types/wire';
import { Board, type Square } from './board.js';
import { type Disc, overlaps, stride, willOverlap } from './geometry.js';
import { areAllies, sidesOf } from '../../sides.js';
import { BOSS_KIND, paddlesOf, perksOf } from '../perks.js';
import { SMASHED, isSmashed } from '../smash.js';
import { copySnapshot } from '../view.js';
import { smashed, touch } from './paddle.js';

/** What the balls of a forecast meet: the copy of the server's `physics/flight.rs`, and of its smash. */
export class Contacts {
  #setup;
  #state;
  #board;
  /** The players whose input can only be guessed, as they were last heard of. */
  #guessed;

  /** @param state It is changed in place. */
  constructor(
    setup: MatchSetup,
    state: { tick: number; snapshot: Snapshot; grid: Grid; extras: Extras; events: Update[] },
    unknownSeats: number[],
  ) {
    this.#setup = setup;
    this.#state = state;
    this.#board = new Board(setup.arena, setup.rules.kinds, state.grid);
    const { players } = copySnapshot(state.snapshot);
    this.#guessed = {
      tick: state.tick,
      players: players.map((player, seat) => unknownSeats.includes(seat) && player),
    };
  }

  /** Smashes the balls that are leaving this seat's paddle. */
  smash(seat: number) {
    const player = this.#state.snapshot.players[seat];
    if (!player || player.standing.out) return;
    for (const ball of this.#state.snapshot.balls) {
      if (ball.owner !== seat || isSmashed(ball.traits)) continue;
      const disc = this.#paddles(seat, player)
        .map((each) => smashed(this.#setup, seat, each, { ...ball.course, radius: ball.traits.radius }))
        .find(Boolean);
      if (!disc || !this.#board.hasWayFor(disc, true)) continue;
      Object.assign(ball.course, { vx: disc.vx, vy: disc.vy });
      ball.traits = { ...ball.traits, phasing_until: SMASHED };
      this.#state.events.push({ type: 'traits', tick: this.#state.tick, id: ball.id, traits: ball.traits });
    }
  }

  #paddles(seat: number, player: Player) {
    return paddlesOf(this.#setup.arena, player, perksOf(this.#state.extras, seat));
  }

  #endSmash(ball: Ball) {
    if (isSmashed(ball.traits)) ball.traits = { ...ball.traits, phasing_until: this.#state.tick };
  }

  /** Bounces a ball that has just taken its step. */
  resolve(ball: Ball) {
    const { x, y, vx, vy } = ball.course;
    const { radius, phasing_until: until } = ball.traits;
    const { size, paddle_depth: depth } = this.#setup.arena;
    const reach = radius + stride(ball.course);
    const nearEdge = Math.min(x, y, size - x, size - y) <= depth + reach;
    if (!nearEdge && until == null && this.#board.isOpenAround(ball.course, reach)) return;

    const before = { x: x - vx, y: y - vy, vx, vy, radius };
    const arrived = { x, y, vx, vy, radius };
    if (until != null) this.#phase(ball, before, until);
    const hit = nearEdge ? this.#meetPaddle(ball, arrived) : null;
    const disc = hit?.leaves ?? arrived;
    for (const square of this.#board.rebound(disc, ball.traits.phasing_until != null, before)) {
      const seat = this.#board.wall(square);
      if (seat < 0) this.#strikeCell(ball, square);
      else if (!hit) this.#strikeWall(ball, seat);
    }
    ball.course.vx = disc.vx;
    ball.course.vy = disc.vy;
  }

  #phase(ball: Ball, before: Disc, until: number) {
    for (const square of this.#board.solidsNear(ball.course, before.radius + stride(before), false)) {
      const rect = this.#board.rect(square);
      if (!overlaps(rect, before, before.radius) && willOverlap(rect, before)) this.#strikeCell(ball, square);
    }
    if (until <= this.#state.tick && this.#board.hasWayFor(before, false))
      ball.traits = { ...ball.traits, phasing_until: null };
  }

  #meetPaddle(ball: Ball, disc: Disc) {
    const { size, paddle_depth } = this.#setup.arena;
    const fromWall = [size - disc.x, disc.y, disc.x, size - disc.y];
    const reach = paddle_depth + disc.radius + stride(disc);
    const touches = this.#state.snapshot.players.flatMap((player, seat) => {
      if (!player || player.standing.out || fromWall[seat] > reach) return [];
      const { speed } = perksOf(this.#state.extras, seat);
      const meet = (paddle: Player) => touch(this.#setup, seat, paddle, disc, ball.owner === seat, speed);
      return this.#paddles(seat, player).map(meet).find(Boolean) ?? [];
    });
    // In a corner the ball may touch two. A save comes first, then the nearer wall.
    touches.sort(
      ({ arrives: a }, { arrives: b }) => Number(a.vy >= 0) - Number(b.vy >= 0) || a.y - b.y || a.x - b.x,
    );
    if (!touches.length) return null;
    ball.owner = touches[0].seat;
    this.#endSmash(ball);
    this.#bounce(ball, ball.owner, 'paddle');
    return touches[0];
  }

  #bounce({ id }: Ball, seat: number, surface: Surface) {
    this.#state.events.push({ type: 'bounce', tick: this.#state.tick, id, seat, surface });
  }

  #strikeCell({ id, owner }: Ball, square: Square) {
    if (this.#board.role(square) !== 'brick') return;
    const cell = this.#board.cell(square);
    const { grid, extras } = this.#state;
    const isBoss = this.#setup.rules.run && grid.kind[cell] === BOSS_KIND;
    const life = (grid.life[cell] = Math.max(
      0,
      grid.life[cell] - (isBoss ? 0 : perksOf(extras, owner).damage),
    ));
    if (!life) grid.kind[cell] = 0;
    this.#state.events.push({ type: 'hit', tick: this.#state.tick, id, cell, life });
  }

  #strikeWall(ball: Ball, seat: number) {
    const { snapshot } = this.#state;
    const player = snapshot.players[seat];
    // In a run, a spare ball uses no shield, and is not spent on an empty seat's wall.
    const isSpare = !!this.#setup.rules.run && !ball.traits.permanent;
    const surface = wallSurface(this.#setup, ball, seat, player, isSpare);
    this.#bounce(ball, seat, surface);
    if (player && surface !== 'wall') {
      if (!isSpare) player.standing = { ...player.standing, shield: false };
      this.#endSmash(ball);
    }
    if (ball.owner === seat) ball.owner = null;
    const vacant = !player && sidesOf(this.#setup.rules).flat().includes(seat);
    const spent = vacant && !isSpare && !ball.traits.permanent && snapshot.balls.length > 1;
    const scored = surface === 'goal' && this.#setup.rules.serve_after_goal && !this.#maySave(ball, seat);
    if (spent || scored) snapshot.balls = snapshot.balls.filter((each) => each !== ball);
  }

  /**
   * Whether input that is still on its way may yet save this ball. It then stays in play, so as not to vanish and
   * come back.
   */
  #maySave(ball: Ball, seat: number): boolean {
    const then = this.#guessed.players[seat];
    const ticks = this.#state.tick - this.#guessed.tick;
    return (
      !!then && this.#paddles(seat, then).some((each) => couldReach(this.#setup, ball, seat, each, ticks))
    );
  }
}

const alongWall = ({ course }: Ball, seat: number): number => (seat % 2 ? course.x : course.y);

function wallSurface(
  { arena: { size, corner = 0 }, rules }: MatchSetup,
  ball: Ball,
  seat: number,
  player: Player | null,
  isSpare: boolean,
): Surface {
  const along = alongWall(ball, seat);
  const harmless =
    (ball.traits.phasing_until != null && !isSmashed(ball.traits)) || areAllies(rules, seat, ball.owner);
  if (!player || player.standing.out || harmless || along < corner || along > size - corner) return 'wall';
  return player.standing.shield && !isSpare ? 'shield' : 'goal';
}

/** Whether a paddle could have come to this ball, from where it was so many ticks ago. */
function couldReach(
  { rules }: MatchSetup,
  ball: Ball,
  seat: number,
  { paddle, standing }: Player,
  ticks: number,
): boolean {
  const reach = rules.motion.paddle_speed * ticks + standing.length / 2 + ball.traits.radius;
  return Math.abs(alongWall(ball, seat) - paddle.position) < reach;
}
