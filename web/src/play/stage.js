/** @import { Entrant, Scene, Setting } from '../../types/client' */
/** @import { Update } from '../../types/wire' */
/** @import { News } from '../ui/news.js' */

import { Court } from '../draw/court.js';
import { byId, fill, make, seatMark, speak } from '../ui/dom.js';
import { Hud } from '../ui/hud.js';
import { newsOf } from '../ui/news.js';
import { playEvents, playTune } from './sound.js';

/** Nobody reads numbers at the display's rate, and each change costs a layout. */
const READINGS_MS = 80;
const FEED_LINES = 5;
const HEADLINE_MS = 2200;
const MOST_HEADLINES = 3;

export const court = new Court(byId('court'));

/** Presents one match, live or replayed: the court, the readings, the news and the sound. */
export class Stage {
  /** By seat. @type {Entrant[]} */
  entrants = [];
  #setting;
  #hud;
  #readAt = -Infinity;
  /** @type {Scene | null} */
  #before = null;

  /**
   * @param {Setting} setting
   * @param {Update[]} [past] What has happened before the first scene.
   */
  constructor(setting, past) {
    this.#setting = setting;
    this.#hud = new Hud(setting);
    court.reset(setting, past);
    fill(byId('feed'), []);
    fill(byId('headlines'), []);
  }

  /** @type {(scene: Scene, now: number) => void} */
  show(scene, now) {
    this.#draw(scene, now);
    byId('match').classList.toggle('blank', false);
    playEvents(scene, this.#setting);
    for (const news of newsOf(scene, this.#before, this.#setting, this.entrants)) this.announce(news);
    this.#before = scene;
  }

  /**
   * The court until a batch comes, as in the countdown: no bricks, and each paddle in the middle of its wall.
   * @param {number} now
   */
  showEmpty(now) {
    byId('match').classList.toggle('blank', true);
    const { size } = this.#setting.arena;
    const player = {
      score: 0,
      paddle: { position: size / 2, velocity: 0 },
      standing: { length: size / 6, shield: false, out: false },
    };
    const players = this.entrants.map((entrant) => entrant && player);
    const meters = { elapsed: 0, level: 0, finale: false, peak: false };
    this.#draw(
      { tick: 0, balls: [], players, meters, targets: [], grid: { life: [], kind: [] }, events: [] },
      now,
    );
  }

  /** @param {News} news */
  announce({ text, seat, headline }) {
    const line = () => [seat != null && seatMark(seat), make('span', '', text)];
    const feed = byId('feed');
    feed.prepend(make('li', '', ...line()));
    feed.children[FEED_LINES]?.remove();
    if (headline || (seat != null && seat === this.#setting.seat)) speak(text);
    if (!headline) return;
    const [headlines, banner] = [byId('headlines'), make('p', '', ...line())];
    headlines.append(banner);
    if (headlines.children.length > MOST_HEADLINES) headlines.children[0].remove();
    setTimeout(() => banner.remove(), HEADLINE_MS);
    playTune('headline');
  }

  /** @type {(scene: Scene, now: number) => void} */
  #draw(scene, now) {
    court.names = this.entrants.map((entrant) => entrant?.name);
    court.draw(scene, now);
    if (now - this.#readAt < READINGS_MS && !scene.events.some(({ type }) => type === 'end')) return;
    this.#readAt = now;
    this.#hud.show(scene, this.entrants);
  }
}
