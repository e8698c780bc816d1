import type { Update } from '../../types/wire';
import { Court, type Layer } from '../draw/court.js';
import type { Cue, MatchSetup, Scene } from '../net/scene.js';
import { emptyScene, playerAtRest } from '../net/view.js';
import { Store } from '../ui/hooks.js';
import { speak } from '../ui/notices.js';
import { type Announcement, type Occupant, announcementsOf } from './announcements.js';
import { Cues } from './cues.js';
import { Hud } from './hud.js';
import { playCues, playTune } from './sound.js';

/** The HUD is updated at most this often, because each change costs a layout. */
const HUD_INTERVAL_MS = 80;
const FEED_LINES = 5;
const HEADLINE_MS = 2200;
const MOST_HEADLINES = 3;

/** Presents a match, live or replayed, on a `MatchScreen`: the court, the HUD, announcements and sound. */
export class Stage {
  /** By seat. */
  occupants: Occupant[] = [];
  /** The newest first. */
  readonly feed = new Store<Announcement[]>([]);
  readonly headlines = new Store<Announcement[]>([]);
  /** It outlasts its screen, since the results show its marks. */
  court: Court | null = null;
  layer?: Layer;
  #screen: HTMLElement | null = null;
  #match: { setup: MatchSetup; past: Update[]; cues: Cues; before?: Scene } | null = null;
  #hud: Hud | null = null;
  #hudUpdatedAt = -Infinity;

  /** Starts on a match, or on another moment of one. `past` is what has happened before the first scene. */
  begin(setup: MatchSetup, past: Update[] = []) {
    this.#match = { setup, past, cues: new Cues(setup) };
    this.#hud = null;
    this.court?.reset(setup, past);
    this.feed.value = this.headlines.value = [];
  }

  /** `MatchScreen` calls this when it has drawn its elements, and what it returns when they go. */
  attach(screen: HTMLElement, courtElement: HTMLElement) {
    const past = this.court?.marks.asUpdates() ?? this.#match?.past;
    this.court = new Court(courtElement);
    if (this.#match) this.court.reset(this.#match.setup, past);
    [this.#screen, this.#hud] = [screen, null];
    return () => void (this.#screen === screen && (this.#screen = null));
  }

  /** Returns the cues that it presented. */
  show(scene: Scene, now: number): Cue[] {
    if (!this.#match) return [];
    const { setup, before } = this.#match;
    const cues = this.#draw(setup, scene, this.#match.cues.of(scene), now, false);
    playCues(cues, scene, setup);
    for (const line of announcementsOf(cues, scene, before ?? null, setup, this.occupants))
      this.announce(line);
    this.#match.before = scene;
    return cues;
  }

  /** Draws the court before the first batch, as in the countdown: no bricks, and each paddle in the middle. */
  showEmpty(now: number) {
    if (!this.#match) return;
    const { setup } = this.#match;
    const { size } = setup.arena;
    const players = this.occupants.map((occupant) => occupant && playerAtRest(size / 2, size / 6));
    this.#draw(setup, { ...emptyScene(), players }, [], now, true);
  }

  announce(line: Announcement) {
    const { feed, headlines } = this;
    feed.value = [line, ...feed.value].slice(0, FEED_LINES);
    if (line.headline || (line.seat != null && line.seat === this.#match?.setup.seat)) speak(line.text);
    if (!line.headline) return;
    headlines.value = [...headlines.value, line].slice(-MOST_HEADLINES);
    setTimeout(() => (headlines.value = headlines.value.filter((other) => other !== line)), HEADLINE_MS);
    playTune('headline');
  }

  #draw(setup: MatchSetup, scene: Scene, cues: Cue[], now: number, isBlank: boolean) {
    const [court, screen] = [this.court, this.#screen];
    if (!court || !screen) return cues;
    court.names = this.occupants.map((occupant) => occupant?.name);
    cues = court.draw(scene, cues, now, this.layer);
    const isDue =
      now - this.#hudUpdatedAt >= HUD_INTERVAL_MS || scene.events.some(({ type }) => type === 'end');
    if (this.#hud && !isDue && screen.classList.contains('blank') === isBlank) return cues;
    this.#hudUpdatedAt = now;
    screen.classList.toggle('blank', isBlank);
    (this.#hud ??= new Hud(screen, setup)).show(scene, this.occupants);
    return cues;
  }
}
