/** @import { Cue, MatchSetup, Scene } from '../net/scene.js' */
/** @import { Occupant } from '../../types/client' */
/** @import { Update } from '../../types/wire' */
/** @import { Announcement } from '../ui/announcements.js' */

import { Court } from '../draw/court.js';
import { copyExtras } from '../net/view.js';
import { announcementsOf } from '../ui/announcements.js';
import { byId, fill, make, seatMark, speak } from '../ui/dom.js';
import { Hud } from '../ui/hud.js';
import { Cues } from './cues.js';
import { playCues, playTune } from './sound.js';

/** The HUD is updated at most this often, because each change costs a layout. */
const HUD_INTERVAL_MS = 80;
const FEED_LINES = 5;
const HEADLINE_MS = 2200;
const MOST_HEADLINES = 3;

export const court = new Court(byId('court'));

/** Presents one match, live or replayed: the court, the HUD, announcements and sound. */
export class MatchPresenter {
  /** By seat. @type {Occupant[]} */
  occupants = [];
  #setup;
  #hud;
  #cues;
  #hudUpdatedAt = -Infinity;
  /** @type {Scene | null} */
  #before = null;

  /**
   * @param {MatchSetup} setup
   * @param {Update[]} [past] What has happened before the first scene.
   */
  constructor(setup, past) {
    this.#setup = setup;
    this.#hud = new Hud(setup);
    this.#cues = new Cues(setup);
    court.reset(setup, past);
    fill(byId('feed'), []);
    fill(byId('headlines'), []);
  }

  /**
   * Returns the cues that it presented.
   * @type {(scene: Scene, now: number) => Cue[]}
   */
  show(scene, now) {
    const cues = this.#cues.of(scene);
    this.#draw(scene, cues, now);
    byId('match').classList.toggle('blank', false);
    playCues(cues, scene, this.#setup);
    for (const announcement of announcementsOf(cues, scene, this.#before, this.#setup, this.occupants))
      this.announce(announcement);
    this.#before = scene;
    return cues;
  }

  /**
   * Draws the court before the first batch, as in the countdown: no bricks, and each paddle in the middle of its wall.
   * @param {number} now
   */
  showEmpty(now) {
    byId('match').classList.toggle('blank', true);
    const { size } = this.#setup.arena;
    const player = {
      score: 0,
      paddle: { position: size / 2, velocity: 0 },
      standing: { length: size / 6, shield: false, out: false },
    };
    const players = this.occupants.map((occupant) => occupant && player);
    const meters = { elapsed: 0, level: 0, finale: false, peak: false };
    const [grid, extras] = [{ life: [], kind: [] }, copyExtras()];
    this.#draw({ tick: 0, balls: [], players, meters, targets: [], grid, extras, events: [] }, [], now);
  }

  /** @param {Announcement} announcement */
  announce({ text, seat, headline }) {
    const line = () => [seat != null && seatMark(seat), make('span', '', text)];
    const feed = byId('feed');
    feed.prepend(make('li', '', ...line()));
    feed.querySelectorAll('li:not(.operator)')[FEED_LINES]?.remove();
    if (headline || (seat != null && seat === this.#setup.seat)) speak(text);
    if (!headline) return;
    const [headlines, banner] = [byId('headlines'), make('p', '', ...line())];
    headlines.append(banner);
    if (headlines.children.length > MOST_HEADLINES) headlines.children[0].remove();
    setTimeout(() => banner.remove(), HEADLINE_MS);
    playTune('headline');
  }

  /** @type {(scene: Scene, cues: Cue[], now: number) => void} */
  #draw(scene, cues, now) {
    court.names = this.occupants.map((occupant) => occupant?.name);
    court.draw(scene, cues, now);
    if (now - this.#hudUpdatedAt < HUD_INTERVAL_MS && !scene.events.some(({ type }) => type === 'end'))
      return;
    this.#hudUpdatedAt = now;
    this.#hud.show(scene, this.occupants);
  }
}
