import { playerKey } from '../identity.js';
import { addDialog } from '../ui/shared-modes/dialog.js';
import { linkCard } from '../ui/shared-modes/link-card.js';
import { modeAddress } from '../ui/shared-modes/links.js';
import { make } from '../ui/dom.js';
import { linkButton, load } from '../ui/page.js';
import { shareMode } from './requests.js';

const NO_KEY =
  'This browser stores nothing, so you could never withdraw the board. Allow site data for this page.';
const TERMS =
  'Anyone with the link can play this board, or make their own from it. It never changes: after an edit, share again for a new link. You can withdraw it under Open.';

/**
 * Shares a mode, and shows its link.
 * @param {string} source
 */
export function showShareDialog(source) {
  const contents = load(make('div', 'stack'), async () => {
    const key = playerKey();
    if (!key) throw new Error(NO_KEY);
    const { id } = await shareMode(source, key);
    return [
      linkCard(id),
      make('small', '', TERMS),
      linkButton('Play it with friends', modeAddress(id), 'primary'),
    ];
  });
  addDialog('Share', contents).classList.add('narrow');
}
