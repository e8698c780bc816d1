import { absoluteUrl, messageOf, requestFile, requestJson } from '../api.js';
import { replaceKey, setPlayerName } from '../identity.js';
import { redirect } from '../navigation.js';
import { copyField } from '../ui/copy-field.js';
import { ask } from '../ui/dialogs.js';
import { fill, make, setText, toast } from '../ui/dom.js';
import { panel } from '../ui/page.js';

/**
 * What a player can do with their key: move it to another device, or have the server forget them.
 * @param {string} key
 */
export function accountPanel(key) {
  const move = make('div', 'action');
  const reveal = make('button', { onclick: () => showTransferLink(move, key) }, 'Use on another device');
  fill(move, [
    make('p', '', 'There is no account: a secret key in this browser says that these matches are yours.'),
    reveal,
  ]);
  const error = make('p', { role: 'alert' });
  const forget = make(
    'div',
    'action',
    make('p', '', 'The server can remove your name from every match and replay, and delete your totals.'),
    make(
      'button',
      { onclick: () => forgetPlayer(key).catch((cause) => setText(error, messageOf(cause))) },
      'Forget me',
    ),
    error,
  );
  return make(
    'div',
    { id: 'account', className: 'columns' },
    panel('Your key', move),
    make('div', 'wide', panel('Your data', forget)),
  );
}

/**
 * The key is in the link's fragment, which no browser sends to a server.
 * @type {(place: HTMLElement, key: string) => Promise<void>}
 */
async function showTransferLink(place, key) {
  const link = absoluteUrl(`?me#key=${key}`);
  const field = copyField('key-link', 'Link with your key', link);
  const code = make('img', { className: 'qr', alt: 'QR code of the link with your key' });
  fill(place, [
    make(
      'p',
      '',
      'Scan this or open the link on your other device. ',
      make('b', '', 'Keep it to yourself:'),
      ' whoever has it can play as you, and erase your record.',
    ),
    code,
    field,
  ]);
  field.querySelector('button')?.focus();
  try {
    // A GET would put the key in the query, and so in the logs of proxies.
    const svg = await requestFile('qr', { method: 'POST', body: { text: link } });
    code.src = `data:image/svg+xml,${encodeURIComponent(await svg.text())}`;
  } catch (error) {
    code.replaceWith(
      make('p', { role: 'alert' }, `There is no QR code, but the link works. ${messageOf(error)}`),
    );
  }
}

/** @param {string} key */
async function forgetPlayer(key) {
  const confirmed = await ask({
    title: 'Forget you?',
    text: 'Your totals, ratings and best scores are deleted, and your matches and replays say “Anonymous” instead of your name. This cannot be undone.',
    yes: 'Yes, forget me',
  });
  if (!confirmed) return;
  await requestJson('me', { method: 'DELETE', key });
  replaceKey(null);
  setPlayerName('');
  redirect('./');
  toast('You have been forgotten.');
}
