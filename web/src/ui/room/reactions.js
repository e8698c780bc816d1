// The fixed reactions: the buttons that send them, and the bubbles that show them.

/** @import { Send } from '../../../types/client' */
/** @import { Reaction } from '../../../types/wire' */

import { isolated } from '../../format.js';
import { allOf, byId, fill, icon, make } from '../dom.js';

const FACE = 'M12 2.5a9.5 9.5 0 1 0 .01 0';
/** The words and the drawing of each. They are not emoji, which many televisions lack. @type {Record<Reaction, string[]>} */
const REACTIONS = {
  clap: ['Nice one!', 'M7 11l4-8q3 0 2.5 3.5L13 10h6q2 .3 1.7 2.3l-1.4 6.5Q19 20 17.5 20H7zM7 11H3v9h4'],
  laugh: ['Ha ha!', `${FACE}M7.5 13h9a4.5 4.5 0 0 1-9 0M7.5 9.5l1.3-1 1.3 1M14 9.5l1.3-1 1.3 1`],
  wow: ['Wow!', `${FACE}M12 12.5a2.2 2.6 0 1 0 .01 0M8.7 8.5v1M15.3 8.5v1`],
  oops: ['Oops!', `${FACE}M8 16.5q4-3.5 8 0M7.5 8l2.5 1.5-2.5 1.5M16.5 8L14 9.5l2.5 1.5`],
  good_game: ['Good game', 'M12 20C1 13 2.5 4.5 7.8 4.5q3 0 4.2 3 1.2-3 4.2-3C21.5 4.5 23 13 12 20z'],
  hurry: ['Hurry up!', 'M12 5.5a8 8 0 1 0 .01 0M12 9.5v4l2.5 1.5M9.5 2h5'],
};
const BUBBLE_MS = 2600;
const MOST_BUBBLES = 4;

/** @param {Send} send */
export function offerReactions(send) {
  for (const bar of allOf('.reactions')) {
    const buttons = Object.entries(REACTIONS).map(([name, [words, drawing]]) => {
      const onclick = () => send({ type: 'react', reaction: /** @type {Reaction} */ (name) });
      return make('button', { ariaLabel: words, title: words, onclick }, icon(drawing));
    });
    fill(bar, buttons);
  }
}

/**
 * A reaction as a line of text. Null for one that this page does not know.
 * @type {(reaction: Reaction, name: string) => string | null}
 */
export function reactionText(reaction, name) {
  return Object.hasOwn(REACTIONS, reaction) ? `${isolated(name)}: ${REACTIONS[reaction][0]}` : null;
}

/** @type {(reaction: Reaction, name: string) => void} */
export function showBubble(reaction, name) {
  const [words, drawing] = REACTIONS[reaction];
  const [bubbles, text] = [
    byId('bubbles'),
    make('span', '', make('bdi', 'name', name), make('b', '', words)),
  ];
  const bubble = make('li', '', icon(drawing), text);
  bubbles.append(bubble);
  if (bubbles.children.length > MOST_BUBBLES) bubbles.children[0].remove();
  setTimeout(() => bubble.remove(), BUBBLE_MS);
}
