import { requestJson } from '../api.js';
import { ContestMatch } from '../contest/match.js';
import { storedKey } from '../identity.js';
import { make, toast } from '../ui/dom.js';

/**
 * Plays a draft in a private room, with no lobby. Leaving it goes back to the editor.
 * @param {string} source
 * @param {{ again: () => void, back: () => void }} next
 */
export async function prepareTrial(source, { again, back }) {
  const { code } = await requestJson('rooms', { method: 'POST', body: { source }, key: storedKey() });
  const buttons = [
    make('button', { className: 'primary', onclick: back }, 'Back to the editor'),
    make('button', { onclick: again }, 'Try it again'),
  ];
  return () =>
    new ContestMatch(
      { room: code },
      {
        address: location.search,
        outcome: () => [make('div', 'row wrap', ...buttons)],
        exit: (failure) => {
          back();
          if (failure) toast(failure.message);
        },
      },
    );
}
