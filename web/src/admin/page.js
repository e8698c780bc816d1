/** @import { Child } from '../ui/dom.js' */

import { messageOf } from '../api.js';
import { make, setText } from '../ui/dom.js';
import { Poller } from './poller.js';

/**
 * What the router shows.
 * @typedef {object} Page
 * @property {string} title
 * @property {Child[]} children
 * @property {() => void} refresh Fetches again at once.
 * @property {() => void} close
 */

/**
 * Keeps a part of a page fresh. `problem` says why the last refresh failed, in a line that is always there.
 * @template Answer
 * @param {Omit<import('./poller.js').Poll<Answer>, 'failed'>} poll
 */
export function polled({ fetch, show, everyMs }) {
  const problem = make('p', { className: 'error problem', role: 'alert' });
  const poller = new Poller({
    fetch,
    everyMs,
    show(answer, asked) {
      setText(problem, '');
      show(answer, asked);
    },
    failed: (error) => setText(problem, messageOf(error)),
  });
  return { problem, refresh: () => poller.refresh(), close: () => poller.close() };
}
