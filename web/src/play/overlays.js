/** @import { RoomView } from '../../types/client' */
/** @import { Lesson } from './coach.js' */

import { rightward } from '../draw/camera.js';
import { formatTime } from '../format.js';
import { allOf, byId, closeDialogs, fill, seatMark, setText, setVisible, speak } from '../ui/dom.js';
import { playTune } from './sound.js';

/** The end of a pause is counted down from here. */
const COUNT_FROM_SECONDS = 3;
/** As long as the server has a bot mind the paddle of someone who drops in. */
const POINTER_MS = 3000;
/** The mode's own description speaks of opponents. */
const DAILY_AIM = 'You play alone, on the board that everyone gets today. Score all that you can.';

/** What lies over the court of a live match: the countdown, the pause, a lesson, and the pointer to a newcomer's paddle. */
export class Overlays {
  /** @type {RoomView | null} */
  #view = null;
  #count = 0;
  /** @type {Lesson | null} */
  #lesson = null;
  /** Infinite until the first frame that can show the pointer. */
  #pointUntil = 0;

  /** @param {RoomView} view */
  update(view) {
    const { welcome, room } = view;
    const before = this.#view;
    this.#view = view;
    const seated = welcome.seat != null;
    if (seated && room.phase === 'playing' && before?.room.phase !== 'playing') closeDialogs();
    if (seated && room.phase === 'playing' && before?.welcome.seat !== welcome.seat) {
      closeDialogs();
      this.#pointUntil = Infinity;
      speak('You guard the bottom wall.');
    }
    fill(byId('own-mark'), [welcome.seat != null && seatMark(welcome.seat)]);
    const aim = room.contest === 'daily' ? DAILY_AIM : welcome.rules.description;
    setText(byId('aim'), room.phase === 'paused' ? 'Play resumes.' : aim);
    const why = room.waiting ? 'Waiting for the players to come back.' : 'The host has stopped the clock.';
    setText(byId('paused-why'), why);
  }

  /**
   * @param {number} now
   * @param {number | null} seconds Until the phase ends by itself.
   * @param {number} paddle The own paddle's position, as a share of its wall.
   */
  frame(now, seconds, paddle) {
    if (!this.#view) return;
    const { room, welcome } = this.#view;
    const resuming = room.phase === 'paused' && seconds != null && seconds <= COUNT_FROM_SECONDS;
    const count = room.phase === 'countdown' || resuming ? (seconds ?? 0) : 0;
    setVisible(byId('countdown'), count);
    byId('countdown').classList.toggle('veil', resuming);
    setVisible(byId('paused'), room.phase === 'paused' && !resuming);
    const limited = room.phase === 'paused' && seconds != null;
    setText(byId('pause-limit'), limited ? `Resumes within ${formatTime(seconds)}` : '');
    if (count !== this.#count) {
      // A player must see the count, and have the controls when it ends.
      if (!this.#count && welcome.seat != null) closeDialogs();
      playTune(count ? 'count' : 'start');
      speak(String(count || 'Go'));
      setText(byId('count'), String((this.#count = count)));
    }

    this.#pointUntil = Math.min(this.#pointUntil, now + POINTER_MS);
    const pointer = byId('paddle-pointer');
    const pointing = now < this.#pointUntil && room.phase === 'playing' && welcome.seat != null;
    setVisible(pointer, pointing);
    if (pointing)
      pointer.style.setProperty('--at', String(0.5 + (paddle - 0.5) * rightward(welcome.seat ?? 0)));
  }

  /** @param {Lesson | null} due */
  showLesson(due) {
    const lesson = this.#view?.room.phase === 'playing' ? due : null;
    if (lesson === this.#lesson) return;
    this.#lesson = lesson;
    for (const line of allOf('#lessons p')) setVisible(line, line.dataset.lesson === lesson);
  }

  hide() {
    this.showLesson(null);
    for (const id of ['countdown', 'paused', 'paddle-pointer']) setVisible(byId(id), false);
  }
}
