/** @import { Occupant } from '../../types/client' */
/** @import { MatchSetup, Scene } from '../net/scene.js' */

import { formatScore, formatTime, hearts } from '../format.js';
import { isRace } from '../sides.js';
import { byId, fill, make, setText, setVisible } from './dom.js';
import { Scoreboard } from './scoreboard.js';
import { colourSides } from './side-colours.js';

const URGENT_SECONDS = 10;

/**
 * A labelled value, with a bar under it if it is given a share.
 * @param {string} label
 * @param {string} className
 */
function gauge(label, className) {
  const [name, value, bar] = [make('dt', '', label), make('dd', ''), make('dd', 'bar')];
  const element = make('div', `gauge ${className}`, name, value, bar);
  let drawnShare = '';
  return {
    element,
    name,
    bar,
    /** @type {(text: string | false, state?: string | false, share?: number) => void} */
    show(text, state, share) {
      setVisible(element, text);
      if (!text) return;
      setText(value, text);
      setVisible(bar, share != null);
      if (element.dataset.state !== (state || '')) element.dataset.state = state || '';
      const percent = `${Math.round(Math.max(0, Math.min(1, share ?? 0)) * 100)}%`;
      if (percent !== drawnShare) bar.style.setProperty('--share', (drawnShare = percent));
    },
  };
}

/** The scores, clocks, gauges and targets beside the court. It writes to the page only what has changed. */
export class Hud {
  #setup;
  #scoreboard;
  #time = gauge('', 'time');
  #elapsed = gauge('Played', 'elapsed');
  #team = gauge('Team score', 'team');
  #lives = gauge('Lives', 'lives');
  #level = gauge('Level', 'level');
  #gameClock = gauge('Clock', 'game-clock');
  #morale = gauge('Morale', 'morale');
  #backlog = gauge('Backlog', 'backlog');
  #targets;
  /** Each target's count on the frame before. @type {number[]} */
  #counts = [];
  #lastMoved = 0;
  #fullMorale = 1;

  /** @param {MatchSetup} setup */
  constructor(setup) {
    this.#setup = setup;
    this.#targets = setup.rules.targets.map((target) => gauge(target, 'target'));
    const meters = [this.#team, this.#lives, this.#level, this.#gameClock, this.#morale, this.#backlog];
    /** @type {(id: string, parts: { element: Element }[]) => void} */
    const mount = (id, parts) =>
      fill(
        byId(id),
        parts.map(({ element }) => element),
      );
    mount('clocks', [this.#time, this.#elapsed]);
    mount('meters', [...meters, ...this.#targets]);
    this.#scoreboard = new Scoreboard(setup);
    colourSides(byId('match'), setup.rules);
    setText(byId('mode-name'), setup.rules.name);
    byId('match').classList.toggle('team-mode', setup.rules.team);
  }

  /** @type {(scene: Scene, occupants: Occupant[]) => void} */
  show(scene, occupants) {
    this.#scoreboard.show(scene, occupants);
    const { rules, physics_hz } = this.#setup;
    const { elapsed, time_left, lives, level, game_clock, morale, peak, finale } = scene.meters;
    const { backlog, backlog_threshold, backlog_cap } = scene.meters;
    const played = formatTime(elapsed / physics_hz);
    const { sudden_death } = scene.extras;
    const left = time_left == null || sudden_death ? null : Math.ceil(time_left / physics_hz);

    const stage = sudden_death ? 'Sudden death' : finale && 'Finale';
    const urgent = sudden_death || (left != null && left <= URGENT_SECONDS);
    setText(this.#time.name, stage || (left == null ? 'Played' : 'Time left'));
    this.#time.show(left == null ? played : formatTime(left), urgent && 'alarm');
    this.#elapsed.show(left != null && played);
    this.#team.show(rules.team && formatScore(scene.players.find(Boolean)?.score ?? 0));
    this.#lives.show(lives != null && hearts(lives), lives === 1 && 'alarm');
    this.#level.show(rules.levels.length > 1 && rules.levels[level]);
    setText(this.#gameClock.name, peak ? 'Peak hour' : 'Clock');
    this.#gameClock.show(game_clock != null && formatTime(game_clock % 1440), peak && 'alarm');

    const overloaded = (backlog ?? 0) > (backlog_threshold ?? Infinity) && 'alarm';
    this.#fullMorale = Math.max(this.#fullMorale, morale ?? 0);
    this.#morale.show(morale != null && String(morale), overloaded, (morale ?? 0) / this.#fullMorale);
    if (backlog != null && backlog_cap) {
      this.#backlog.show(`${backlog} / ${backlog_cap}`, overloaded, backlog / backlog_cap);
      this.#backlog.bar.style.setProperty(
        '--notch',
        `${((backlog_threshold ?? backlog_cap) / backlog_cap) * 100}%`,
      );
    } else {
      this.#backlog.show(backlog != null && String(backlog), overloaded);
    }
    this.#showTargets(scene);
  }

  /** @param {Scene} scene */
  #showTargets({ targets, meters: { level } }) {
    const { rules } = this.#setup;
    const matters = rules.targets.map((_, index) => (rules.target_levels?.[index] ?? level) === level);
    const moved = targets.findIndex(
      ({ count, done }, index) => !done && count > (this.#counts[index] ?? count),
    );
    if (moved >= 0) this.#lastMoved = moved;
    this.#counts = targets.map(({ count }) => count);
    // A small screen has room for one or two: the one that is being worked on, and the first that are not yet met.
    const open = targets.flatMap(({ done }, index) => (done || !matters[index] ? [] : [index]));
    const featured = [
      ...new Set([...open.filter((index) => index === this.#lastMoved), ...open, 0, 1]),
    ].slice(0, 2);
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
