// The keys and gamepad buttons that stand for a button on the screen.

import { useRef } from 'preact/hooks';
import { useFrame, useListener } from '../ui/hooks.js';
import { PAD, isPadDown } from './controls.js';
import { unlockAudio } from './sound.js';

const PAUSE = '.pause, .resume, #toggle';
const KEY_BUTTONS: Record<string, string> = { m: '#mute', p: PAUSE, f: '#fullscreen' };
const PAD_BUTTONS = [
  [PAD.bottom, '.primary'],
  [PAD.start, PAUSE],
] as const;

function clickFirstVisible(selector: string) {
  [...document.querySelectorAll<HTMLElement>(selector)].find((button) => button.offsetParent)?.click();
}

export function useShortcuts() {
  useListener(window, 'click', unlockAudio);
  useListener(window, 'pointerup', unlockAudio);
  useListener(window, 'keydown', ({ key = '', code = '', repeat, ctrlKey, metaKey, altKey, target }) => {
    unlockAudio();
    // These letters are also typed in names.
    if (target instanceof HTMLInputElement && target.type === 'text') return;
    // A layout with no Latin letters goes by the key's place.
    const letter = key > '~' ? code.replace('Key', '') : key;
    const selector = KEY_BUTTONS[letter.toLowerCase()];
    if (selector && !(repeat || ctrlKey || metaKey || altKey)) clickFirstVisible(selector);
  });

  // A gamepad sends no events.
  const wasDown = useRef<boolean[]>([]).current;
  useFrame(() => {
    for (const [button, selector] of PAD_BUTTONS) {
      const isDown = isPadDown(button);
      if (isDown && !wasDown[button]) clickFirstVisible(selector);
      wasDown[button] = isDown;
    }
  });
}
