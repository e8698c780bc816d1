/** @import { Profile } from '../../types/wire' */

import { counted, isolated } from '../format.js';
import { isKey, replaceKey, setPlayerName, storedKey } from '../identity.js';
import { redirect } from '../navigation.js';
import { fill, make } from '../ui/dom.js';
import { profileOf } from './own-profile.js';
import { showPage } from './page.js';
import { sum } from './totals.js';

/**
 * Asks whether to use the key of a link from another device. It always asks, because anyone can send such a link,
 * and its owner would see every match that is played with it.
 * @param {string} text What follows `#key=`.
 */
export function openKeyImport(text) {
  // The key must not stay in the address bar, or in the list that Back goes through.
  history.replaceState(null, '', '?me');
  const body = make('div', 'prompt', make('p', 'none', 'Loading…'));
  if (isKey(text)) offer(body, text.toLowerCase());
  else explain(body, 'That link is incomplete', 'Copy it again on the other device, or scan the code there.');
  return showPage('key-import', 'Use a key', body);
}

/** @type {(body: HTMLElement, key: string) => Promise<void>} */
async function offer(body, key) {
  const current = storedKey();
  const [offered, replaced] = await Promise.all([profileOf(key), profileOf(current)]);
  if (key === current) return explain(body, 'Nothing to do', 'This browser already has that key.');

  const accept = () => {
    replaceKey(key);
    if (storedKey() !== key) {
      return explain(
        body,
        'The key cannot be kept',
        'Allow site data for this page, and open the link again.',
      );
    }
    if (offered?.name) setPlayerName(offered.name);
    redirect('?me');
  };
  const losesNothing = !current || replaced?.totals.length === 0;
  const loss = `This replaces the key in this browser${describe(replaced)}. The two records are not merged, and you lose this one unless you keep its own link.`;
  fill(body, [
    make('h1', '', offered?.name ? `Play as ${isolated(offered.name)} here?` : 'Use this key here?'),
    make('p', 'lead', `The link holds a player’s key${describe(offered)}. Use it only if it is your own.`),
    !losesNothing && make('p', { role: 'alert' }, loss),
    make(
      'div',
      'row wrap',
      make(
        'button',
        { className: 'primary', onclick: accept },
        losesNothing ? 'Use this key' : 'Replace my key',
      ),
      make('button', { onclick: () => redirect('?me') }, 'Cancel'),
    ),
  ]);
}

/** @param {Profile | null} profile */
function describe(profile) {
  if (!profile) return '';
  const matches = counted(sum(profile.totals, 'matches'), 'match', 'matches');
  return profile.name ? ` (${isolated(profile.name)}, ${matches})` : ` (${matches})`;
}

/** @type {(body: HTMLElement, title: string, text: string) => void} */
function explain(body, title, text) {
  const onward = make('button', { onclick: () => redirect('?me') }, 'Continue');
  fill(body, [make('h1', '', title), make('p', 'lead', text), onward]);
}
