// The fixed reactions: the buttons that send them, and the bubbles that show them.

import type { Reaction } from '../../types/wire';
import { isolated } from '../format.js';
import { Store, useStore } from '../ui/hooks.js';
import { Icon, Name } from '../ui/labels.js';
import type { Send } from './room-view.js';

const FACE = 'M12 2.5a9.5 9.5 0 1 0 .01 0';
/** The words and the drawing of each. They are not emoji, which many televisions lack. */
const REACTIONS: Record<Reaction, [words: string, drawing: string]> = {
  clap: ['Nice one!', 'M7 11l4-8q3 0 2.5 3.5L13 10h6q2 .3 1.7 2.3l-1.4 6.5Q19 20 17.5 20H7zM7 11H3v9h4'],
  laugh: ['Ha ha!', `${FACE}M7.5 13h9a4.5 4.5 0 0 1-9 0M7.5 9.5l1.3-1 1.3 1M14 9.5l1.3-1 1.3 1`],
  wow: ['Wow!', `${FACE}M12 12.5a2.2 2.6 0 1 0 .01 0M8.7 8.5v1M15.3 8.5v1`],
  oops: ['Oops!', `${FACE}M8 16.5q4-3.5 8 0M7.5 8l2.5 1.5-2.5 1.5M16.5 8L14 9.5l2.5 1.5`],
  good_game: ['Good game', 'M12 20C1 13 2.5 4.5 7.8 4.5q3 0 4.2 3 1.2-3 4.2-3C21.5 4.5 23 13 12 20z'],
  hurry: ['Hurry up!', 'M12 5.5a8 8 0 1 0 .01 0M12 9.5v4l2.5 1.5M9.5 2h5'],
};
const BUBBLE_MS = 2600;
const MOST_BUBBLES = 4;

const bubbles = new Store<{ reaction: Reaction; name: string }[]>([]);

export const Reactions = ({ send }: { send: Send }) => (
  <div class="reactions wrap" role="group" aria-label="Reactions">
    {Object.entries(REACTIONS).map(([name, [words, drawing]]) => (
      <button
        key={name}
        aria-label={words}
        title={words}
        onClick={() => send({ type: 'react', reaction: name as Reaction })}
      >
        <Icon path={drawing} />
      </button>
    ))}
  </div>
);

/** A reaction as a line of text. Null for one that this page does not know. */
export function reactionText(reaction: Reaction, name: string) {
  return Object.hasOwn(REACTIONS, reaction) ? `${isolated(name)}: ${REACTIONS[reaction][0]}` : null;
}

export function showBubble(reaction: Reaction, name: string) {
  const bubble = { reaction, name };
  bubbles.value = [...bubbles.value, bubble].slice(-MOST_BUBBLES);
  setTimeout(() => (bubbles.value = bubbles.value.filter((other) => other !== bubble)), BUBBLE_MS);
}

export const Bubbles = () => (
  <ul id="bubbles" aria-live="polite">
    {useStore(bubbles).map((bubble) => (
      <li key={bubble} class="row">
        <Icon path={REACTIONS[bubble.reaction][1]} />
        <span>
          <Name name={bubble.name} />
          <b>{REACTIONS[bubble.reaction][0]}</b>
        </span>
      </li>
    ))}
  </ul>
);
