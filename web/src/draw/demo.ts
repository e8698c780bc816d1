// The front page's attract mode: scenes for the real renderer, from a toy simulation with none of the game's rules.

import type { MatchSetup, Scene } from '../net/scene.js';
import { emptyScene, playerAtRest } from '../net/view.js';

const [CELLS, CELL, DEPTH, LENGTH, RADIUS] = [14, 64, 26, 170, 11];
const SIZE = CELLS * CELL;
const SPEED = 3.4;

export const DEMO_SETUP: MatchSetup = {
  physics_hz: 120,
  arena: { size: SIZE, unit: 1, cell: CELL, cells: CELLS, paddle_depth: DEPTH },
  rules: { kinds: [] } as unknown as MatchSetup['rules'],
};

export function newDemo(): Scene {
  const middle = (CELLS - 1) / 2;
  const life = Array.from({ length: CELLS ** 2 }, (_, cell) => {
    const steps = Math.abs((cell % CELLS) - middle) + Math.abs(Math.floor(cell / CELLS) - middle);
    return [0, 7, 5, 3, 2, 1][steps] ?? 0;
  });
  const seats = [0, 1, 2, 3];
  const balls = seats.map((seat) => {
    const [place, heading] = [(-seat * Math.PI) / 2 + 0.5, (-seat * Math.PI) / 2 + 2.9 + Math.random()];
    const [x, y] = [Math.cos(place), Math.sin(place)].map((part) => SIZE * (0.5 + part * 0.42));
    const course = { x, y, vx: Math.cos(heading) * SPEED, vy: Math.sin(heading) * SPEED };
    return {
      id: seat,
      owner: seat,
      course,
      traits: { radius: RADIUS, mass: 1, permanent: true, fast: false },
    };
  });
  const players = seats.map(() => playerAtRest(SIZE / 2, LENGTH));
  return { ...emptyScene(), balls, players, grid: { life, kind: life.map(() => 0) } };
}

export function stepDemo(scene: Scene) {
  const { balls, players, grid, events } = scene;
  const tick = ++scene.tick;
  for (const ball of balls) {
    const { id, course } = ball;
    for (const [place, speed] of [
      ['x', 'vx'],
      ['y', 'vy'],
    ] as const) {
      course[place] += course[speed];
      const cell = Math.floor(course.y / CELL) * CELLS + Math.floor(course.x / CELL);
      const seat = place === 'x' ? (course.vx > 0 ? 0 : 2) : course.vy > 0 ? 3 : 1;
      const toWall = SIZE / 2 - RADIUS - (course[place] - SIZE / 2) * Math.sign(course[speed]);
      const offCentre = Math.abs(course[place === 'x' ? 'y' : 'x'] - (players[seat]?.paddle.position ?? 0));
      const saved = toWall < DEPTH && offCentre < LENGTH / 2;
      if (saved || toWall < 0) {
        if (saved) ball.owner = seat;
        events.push({ type: 'bounce', tick, id, seat, surface: saved ? 'paddle' : 'wall' });
      } else if (grid.life[cell]) {
        const life = --grid.life[cell];
        events.push({ type: 'hit', tick, id, cell, life });
        if (!life)
          events.push({ type: 'score', tick, seat: ball.owner, points: 1, total: 0, cause: 'brick', cell });
      } else {
        continue;
      }
      course[place] -= course[speed];
      course[speed] *= -1;
    }
  }
  players.forEach((player, seat) => {
    const [along, across, speed] = seat % 2 ? (['x', 'y', 'vy'] as const) : (['y', 'x', 'vx'] as const);
    const wall = seat === 1 || seat === 2 ? 0 : SIZE;
    const due = ({ course }: Scene['balls'][0]): number =>
      Math.max(0, (wall - course[across]) / course[speed]) || Infinity;
    const next = balls.reduce((soonest, ball) => (due(ball) < due(soonest) ? ball : soonest));
    const wanted = Math.max(LENGTH / 2, Math.min(next.course[along], SIZE - LENGTH / 2));
    if (player) player.paddle.position += (wanted - player.paddle.position) * 0.08;
  });
}
