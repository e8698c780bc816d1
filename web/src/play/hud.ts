// The readings beside the court. They change many times a second, so `MatchScreen` draws their elements once, and
// this writes into them only what has changed.

import type { RulesSheet } from '../../types/wire';
import { formatScore, formatTime, hearts, isolated, listed } from '../format.js';
import type { MatchSetup, Scene } from '../net/scene.js';
import type { Occupant } from './announcements.js';
import { isRace, sidesOf } from '../sides.js';

const URGENT_SECONDS = 10;

export function setText(element: Element | null, text: string) {
  if (element && element.textContent !== text) element.textContent = text;
}

export function setStyle({ style }: HTMLElement, property: string, value: string) {
  if (style.getPropertyValue(property) !== value) style.setProperty(property, value);
}

/** The seats of each line of the scoreboard. A narrow screen cuts names short, so the player's own comes first. */
export function scoreLines({ rules, seat }: MatchSetup) {
  return sidesOf(rules).map((side) => [...side].sort((a, b) => Number(b === seat) - Number(a === seat)));
}

/** The levels that the board leads to, once its gates have opened. Empty until then, and in a mode with no gates. */
function openExits({ kinds }: RulesSheet, { grid }: Scene) {
  if (!kinds.some(({ role }) => role === 'gate')) return [];
  const present = [...new Set(grid.kind.filter((_, cell) => grid.life[cell]))].map((kind) => kinds[kind]);
  if (present.some((kind) => kind?.role === 'gate')) return [];
  return [...new Set(present.flatMap((kind) => (kind?.role === 'exit' && kind.label) || []))];
}

/**
 * Which targets matter on this level, and the one or two that a small screen has room for: the one that is being
 * worked on, and the first that are not yet met. While the way on is open, taking it comes first, and a target that
 * has not begun is another level's.
 */
export function tasksOf(rules: RulesSheet, scene: Scene, lastMoved: number) {
  const { targets, meters } = scene;
  const matters = rules.targets.map(
    (_, index) => (rules.target_levels?.[index] ?? meters.level) === meters.level,
  );
  const open = targets.flatMap(({ done }, index) => (done || !matters[index] ? [] : [index]));
  const exits = openExits(rules, scene);
  const order = exits.length
    ? ['exit', ...open.filter((index) => targets[index].count)]
    : [...open.filter((index) => index === lastMoved), ...open, 0, 1];
  return { matters, exits, featured: [...new Set(order)].slice(0, 2) };
}

/** A labelled value, with a bar under it if it is given a share. */
class Gauge {
  readonly element;
  readonly name;
  readonly bar;
  #value;

  constructor(element: HTMLElement) {
    this.element = element;
    [this.name, this.#value, this.bar] = element.querySelectorAll<HTMLElement>('dt, dd');
  }

  show(text: string | false, state?: string | false, share?: number) {
    const { element, bar } = this;
    element.toggleAttribute('hidden', !text);
    if (!text) return;
    setText(this.#value, text);
    bar.toggleAttribute('hidden', share == null);
    if (element.dataset.state !== (state || '')) element.dataset.state = state || '';
    if (share != null) setStyle(bar, '--share', `${Math.round(Math.max(0, Math.min(1, share)) * 100)}%`);
  }
}

export class Hud {
  #setup;
  #lines;
  /** By class. */
  #gauges: Record<string, Gauge> = {};
  #targets: Gauge[] = [];
  /** Each target's count on the frame before. */
  #counts: number[] = [];
  #lastMoved = 0;
  #fullMorale = 1;

  constructor(screen: HTMLElement, setup: MatchSetup) {
    this.#setup = setup;
    const rows = screen.querySelectorAll('#scores li');
    this.#lines = scoreLines(setup).map((seats, index) => {
      const [name, note, standing, points] = rows[index].querySelectorAll('.name, .note, .standing, .points');
      return { seats, row: rows[index], name, note, standing, points };
    });
    for (const element of screen.querySelectorAll<HTMLElement>('.gauge')) {
      const kind = element.classList[1];
      if (kind === 'target') this.#targets.push(new Gauge(element));
      else this.#gauges[kind] = new Gauge(element);
    }
  }

  show(scene: Scene, occupants: Occupant[]) {
    this.#showScores(scene, occupants);
    this.#showMeters(scene);
    this.#showTargets(scene);
  }

  #showScores({ players }: Scene, occupants: Occupant[]) {
    const { rules, seat: ownSeat } = this.#setup;
    const scores = players.flatMap((player) => (player ? [player.score] : []));
    const best = Math.max(...scores);
    for (const { seats, row, name, note, standing, points } of this.#lines) {
      const members = seats.flatMap((seat) => {
        const player = players[seat];
        return player ? { ...player.standing, ...occupants[seat], seat, score: player.score } : [];
      });
      row.toggleAttribute('hidden', !members.length);
      if (!members.length) continue;
      const [{ score }] = members;
      const notes = members.flatMap(({ seat, bot, shield }) => [
        seat === ownSeat && 'you',
        !!bot && 'bot',
        shield && 'shield',
      ]);
      const states = members.map(({ out, away, lives }) =>
        out ? 'out' : away ? 'away' : lives != null && hearts(lives),
      );
      const names = members.map((member) => member.name ?? '');
      const isOut = members.every(({ out }) => out);
      setText(name, names.length > 1 ? names.map(isolated).join(' & ') : names[0]);
      setText(note, [...new Set(notes)].filter(Boolean).join(' · '));
      setText(standing, states.filter(Boolean).join(' · '));
      setText(points, rules.team ? '' : formatScore(score));
      row.classList.toggle('out', isOut);
      row.classList.toggle('leads', score === best && scores.some((other) => other < best));
    }
  }

  #showMeters({ meters, extras: { sudden_death }, players }: Scene) {
    const { rules, physics_hz } = this.#setup;
    const { time, elapsed, team, lives, level, morale, backlog, 'game-clock': clock } = this.#gauges;
    const played = formatTime(meters.elapsed / physics_hz);
    const left = meters.time_left == null || sudden_death ? null : Math.ceil(meters.time_left / physics_hz);
    const stage = sudden_death ? 'Sudden death' : meters.finale && 'Finale';
    const urgent = sudden_death || (left != null && left <= URGENT_SECONDS);
    setText(time.name, stage || (left == null ? 'Played' : 'Time left'));
    time.show(left == null ? played : formatTime(left), urgent && 'alarm');
    elapsed.show(left != null && played);
    team.show(rules.team && formatScore(players.find(Boolean)?.score ?? 0));
    lives.show(meters.lives != null && hearts(meters.lives), meters.lives === 1 && 'alarm');
    level.show(rules.levels.length > 1 && rules.levels[meters.level]);
    setText(clock.name, meters.peak ? 'Peak hour' : 'Clock');
    clock.show(meters.game_clock != null && formatTime(meters.game_clock % 1440), meters.peak && 'alarm');

    const { backlog: waiting, backlog_threshold: threshold, backlog_cap: cap } = meters;
    const overloaded = (waiting ?? 0) > (threshold ?? Infinity) && 'alarm';
    this.#fullMorale = Math.max(this.#fullMorale, meters.morale ?? 0);
    morale.show(
      meters.morale != null && String(meters.morale),
      overloaded,
      (meters.morale ?? 0) / this.#fullMorale,
    );
    if (waiting == null || !cap) return backlog.show(waiting != null && String(waiting), overloaded);
    backlog.show(`${waiting} / ${cap}`, overloaded, waiting / cap);
    setStyle(backlog.bar, '--notch', `${Math.round(((threshold ?? cap) / cap) * 100)}%`);
  }

  #showTargets(scene: Scene) {
    const { rules } = this.#setup;
    const { targets } = scene;
    const moved = targets.findIndex(
      ({ count, done }, index) => !done && count > (this.#counts[index] ?? count),
    );
    if (moved >= 0) this.#lastMoved = moved;
    this.#counts = targets.map(({ count }) => count);

    const { matters, exits, featured } = tasksOf(rules, scene, this.#lastMoved);
    this.#gauges.exit.show(exits.length > 0 && listed(exits, 'or'));
    this.#targets.forEach((target, index) => {
      if (!matters[index]) return target.show(false);
      const { count, goal, done } = targets[index] ?? { count: 0, goal: 0, done: false };
      const reading = goal ? `${formatScore(count)} / ${formatScore(goal)}` : '–';
      const whose = isRace(rules) ? 'Leader ' : '';
      target.show(done && !whose ? 'Done' : whose + reading, done && 'done', done ? 1 : count / (goal || 1));
      target.element.classList.toggle('second', index === featured[1]);
      target.element.classList.toggle('minor', !featured.includes(index));
    });
  }
}
