import { byId, setVisible } from './dom.js';

/** The bar moves in this many steps, since each costs a repaint. */
const STEPS = 25;

export const smashButton = byId('smash');

/**
 * Shows the button, which fills as the player recovers. May be called on every frame.
 * @param {{ phase: string, share: number } | null} swing Null in a mode with no smash.
 */
export function showSmashButton(swing) {
  setVisible(smashButton, swing);
  if (!swing) return;
  const share = `${swing.phase === 'swinging' ? 0 : (Math.floor(swing.share * STEPS) * 100) / STEPS}%`;
  if (smashButton.dataset.phase !== swing.phase) smashButton.dataset.phase = swing.phase;
  if (smashButton.style.getPropertyValue('--share') !== share)
    smashButton.style.setProperty('--share', share);
}
