// The buttons that every screen shares, and the keys and gamepad buttons that stand for buttons.

import { allOf, byId, setVisible } from '../ui/dom.js';
import { openHelp } from '../ui/help.js';
import { gamepads } from './gamepads.js';
import { isMuted, setMuted, unlockAudio } from './sound.js';

const PAUSE = '.pause, .resume, #toggle';
/** @type {Record<string, string>} */
const KEY_BUTTONS = { m: '#mute', p: PAUSE, f: '#fullscreen' };
/** The bottom face button, and Start. @type {[number, string][]} */
const PAD_BUTTONS = [
  [0, '.primary'],
  [9, PAUSE],
];

/** @type {boolean[]} */
let padHeld = [];

/**
 * Clicks the first of these buttons that is on the screen.
 * @param {string} selector
 */
function clickVisible(selector) {
  [...allOf(selector)].find((button) => button.offsetParent)?.click();
}

export function installShortcuts() {
  for (const button of document.querySelectorAll('.open-help')) button.addEventListener('click', openHelp);
  for (const dialog of document.querySelectorAll('dialog')) {
    dialog.querySelector('.close')?.addEventListener('click', () => dialog.close());
  }

  const mute = byId('mute');
  mute.ariaPressed = String(isMuted());
  mute.onclick = () => {
    setMuted(!isMuted());
    mute.ariaPressed = String(isMuted());
  };
  for (const gesture of ['click', 'pointerup', 'keydown']) addEventListener(gesture, unlockAudio);

  setVisible(byId('fullscreen'), document.fullscreenEnabled);
  byId('fullscreen').onclick = () =>
    (document.fullscreenElement
      ? document.exitFullscreen()
      : document.documentElement.requestFullscreen()
    ).catch(() => {});

  addEventListener('keydown', ({ key, repeat, ctrlKey, metaKey, altKey, target }) => {
    // These letters are also typed in names.
    if (target instanceof HTMLInputElement && target.type === 'text') return;
    const selector = KEY_BUTTONS[key?.toLowerCase()];
    if (selector && !(repeat || ctrlKey || metaKey || altKey)) clickVisible(selector);
  });
}

/** A gamepad sends no events, so call this on each frame. */
export function pollPadButtons() {
  const pads = gamepads();
  const held = PAD_BUTTONS.map(([button]) => pads.some(({ buttons }) => buttons[button]?.pressed));
  PAD_BUTTONS.forEach(([, selector], index) => held[index] && !padHeld[index] && clickVisible(selector));
  padHeld = held;
}
