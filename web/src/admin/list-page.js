/** @import { Child } from '../ui/dom.js' */
/** @import { Page } from './page.js' */
/** @import { Column } from './table.js' */

import { make, setText } from '../ui/dom.js';
import { addressOf, parseAddress, searchTerm } from './address.js';
import { pageHeader } from './cells.js';
import { polled } from './page.js';
import { Table } from './table.js';

/** The pause in typing after which a search is sent. */
const SEARCH_DELAY_MS = 200;

/**
 * @template Item
 * @typedef {object} List
 * @property {string} title
 * @property {string} about
 * @property {string} empty
 * @property {string} [search] What can be searched for. Without it there is no search field.
 * @property {Child} [filter] Stands in the search field's place.
 * @property {Child[]} [tools] Beside the title.
 * @property {Column<Item>[]} columns
 * @property {(item: Item) => string | number} keyOf
 * @property {(query: { q: string, after?: string }) => Promise<{ items: Item[], next?: string | null, warning?: string }>} fetch
 * @property {number} [everyMs]
 */

/**
 * A list that is searched, paged and refreshed. Its controls are above it, so that its length never moves them.
 * @template Item
 * @param {List<Item>} list
 * @returns {Page}
 */
export function listPage(list) {
  const { title, about, empty, search, filter, tools = [], columns, keyOf, fetch, everyMs = 5000 } = list;
  const { page, query } = parseAddress(location.hash);
  const table = new Table(title, columns, keyOf);
  const field = make('input', {
    id: 'search',
    value: query.q ?? '',
    ariaLabel: 'Search',
    placeholder: search,
  });
  Object.assign(field, { maxLength: 200, autocomplete: 'off', spellcheck: false, enterKeyHint: 'search' });
  const position = make('small', '');
  const previous = make(
    'button',
    { ariaLabel: 'Previous page', onclick: () => turnTo(cursors.slice(0, -1)) },
    '‹',
  );
  const forward = make(
    'button',
    { ariaLabel: 'Next page', onclick: () => next && turnTo([...cursors, next]) },
    '›',
  );
  /** The `after` of each page past the first, up to the one shown. @type {string[]} */
  let cursors = [];
  /** @type {string | null | undefined} */
  let next = null;
  let searchTimer = 0;

  const { problem, refresh, close } = polled({
    everyMs,
    fetch: () => fetch({ q: searchTerm(query.q ?? ''), after: cursors.at(-1) }),
    show(answer, asked) {
      next = answer.next;
      table.show(
        answer.items,
        asked,
        cursors.length ? 'There are no more.' : query.q ? 'Nothing matches.' : empty,
      );
      setText(problem, answer.warning ?? '');
      setText(position, `Page ${cursors.length + 1}`);
      // A button that is disabled would lose the focus.
      previous.ariaDisabled = String(!cursors.length);
      forward.ariaDisabled = String(!next);
    },
  });

  /** @param {string[]} to */
  function turnTo(to) {
    [cursors, next] = [to, null];
    refresh();
  }

  field.oninput = () => {
    clearTimeout(searchTimer);
    const address = location.hash;
    searchTimer = setTimeout(() => {
      // A link changes the address at once, but closes this page only in a later task.
      if (location.hash !== address) return;
      query.q = field.value.trim();
      history.replaceState(null, '', addressOf(page, query));
      turnTo([]);
    }, SEARCH_DELAY_MS);
  };

  const pager = make('div', 'row pager', table.updateButton, position, previous, forward);
  return {
    title,
    children: [
      pageHeader(title, ...tools),
      make('p', 'none', about),
      make('div', 'row wrap toolbar', search ? field : filter, pager),
      problem,
      table.element,
    ],
    refresh,
    close() {
      clearTimeout(searchTimer);
      close();
    },
  };
}
