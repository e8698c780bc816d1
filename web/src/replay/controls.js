/** @import { Highlight } from './file.js' */

import { formatTime } from '../format.js';
import { copyButton } from '../ui/clipboard.js';
import { make, setText } from '../ui/dom.js';

/** A slider dragged to its end gives a value a rounding error short of it. */
const END_TOLERANCE_SECONDS = 0.01;

/**
 * @typedef {object} ReplayActions
 * @property {(seconds: number) => void} seek
 * @property {() => void} toggle Pauses or plays.
 * @property {() => void} nextSpeed
 * @property {() => string} link The URL to share.
 *
 * @typedef {Omit<Highlight, 'tick'> & { seconds: number }} SliderMark
 */

/** The bar under a replay: its buttons, and a slider with marks for goals and power-ups. */
export class ReplayControls {
  #length;
  #time = make('span', { id: 'replay-time' });
  #slider = make('input', { id: 'seek', type: 'range', min: '0', step: 'any', ariaLabel: 'Position' });
  #toggle = make('button', { id: 'toggle' });
  #speed = make('button', { id: 'speed', title: 'Speed' });

  /**
   * @param {number} length In seconds.
   * @param {SliderMark[]} marks
   * @param {ReplayActions} actions
   */
  constructor(length, marks, actions) {
    this.#length = length;
    const slider = this.#slider;
    const track = make(
      'div',
      { id: 'highlights', ariaHidden: 'true' },
      ...marks.map((mark) => markOn(mark, length)),
    );
    /** @param {number} seconds */
    const seek = (seconds) => actions.seek(seconds > length - END_TOLERANCE_SECONDS ? length : seconds);
    slider.max = String(length);
    slider.oninput = () => seek(slider.valueAsNumber);
    // Safari on iOS moves a slider only by its thumb, and not for a tap elsewhere.
    slider.onpointerdown = ({ pointerType, clientX }) => {
      const { left, width } = track.getBoundingClientRect();
      if (pointerType === 'touch') seek(((clientX - left) / width) * length);
    };
    this.#toggle.onclick = actions.toggle;
    this.#speed.onclick = actions.nextSpeed;
    const share = make('button', { id: 'share' }, 'Copy link');
    copyButton(share, actions.link);

    const legend = make(
      'small',
      { id: 'highlight-legend', ariaHidden: 'true' },
      make('span', '', make('i', 'goal'), 'goal'),
      make('span', '', make('i', 'power-up'), 'power-up'),
    );
    this.element = make(
      'div',
      { id: 'replay-controls', className: 'dark', role: 'group', ariaLabel: 'Replay' },
      this.#toggle,
      make('div', { id: 'replay-caption' }, this.#time, legend),
      make('div', { id: 'timeline' }, track, slider),
      this.#speed,
      share,
    );
  }

  /**
   * It writes to the page only what has changed, so it may be called on every frame.
   * @param {{ seconds: number, playing: boolean, speed: number }} state
   */
  show({ seconds, playing, speed }) {
    const time = `${formatTime(seconds)} / ${formatTime(this.#length)}`;
    this.#slider.valueAsNumber = seconds;
    if (this.#slider.ariaValueText !== time) this.#slider.ariaValueText = time;
    setText(this.#time, time);
    setText(this.#toggle, playing ? 'Pause' : seconds >= this.#length ? 'Again' : 'Play');
    setText(this.#speed, `${speed}×`);
  }
}

/** @type {(mark: SliderMark, length: number) => HTMLElement} */
function markOn({ kind, seat, seconds }, length) {
  const mark = make('i', seat == null ? kind : `${kind} seat-${seat}`);
  mark.style.left = `${(seconds / length) * 100}%`;
  return mark;
}
