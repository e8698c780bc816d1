// Tables that are refreshed in place, and the page that searches one and turns its pages.

import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { type Client, addressOf, parseAddress, searchTerm } from './api.js';
import { rowOrder } from './figures.js';
import { type Action, ActionButton, Header, ProblemLine, useFresh } from './parts.js';

/** The pause in typing after which a search is sent. */
const SEARCH_DELAY_MS = 200;

type Part<Item> = (item: Item) => ComponentChildren;

export interface Column<Item> {
  /** On a phone, all but a plain one have a line of their own. */
  kind: 'plain' | 'heading' | 'long' | 'buttons';
  title: string;
  /** Of the table's width, against 1 for a narrow column. */
  share: number;
  cell: Part<Item>;
  /** Small print under it. */
  note?: Part<Item>;
}

const columnOf =
  (kind: Column<never>['kind']) =>
  <Item,>(title: string, share: number, cell: Part<Item>, note?: Part<Item>): Column<Item> => ({
    kind,
    title,
    share,
    cell,
    note,
  });

export const [plain, heading, long] = [columnOf('plain'), columnOf('heading'), columnOf('long')];

export const Buttons = ({ of }: { of: (Action | false)[] }) =>
  of.map((action, index) => action && <ActionButton key={index} action={action} />);

/** `actionsOf` may use hooks. */
export const buttons = <Item,>(share: number, actionsOf: (item: Item) => (Action | false)[]) =>
  columnOf('buttons')('Actions', share, (item: Item) => <Buttons of={actionsOf(item)} />);

interface TableProps<Item> {
  label: string;
  columns: Column<Item>[];
  /** By default, its `id`. */
  keyOf?(item: Item): string | number;
  /** Undefined while they are loading. */
  items: Item[] | undefined;
  /** Rows may move when this changes. */
  epoch: string | undefined;
  empty: string;
  /** What goes above the table, given the button that shows held changes. */
  above(showChanges: ComponentChildren): ComponentChildren;
}

/** A touch screen cannot say where a finger is about to land, and a dialog gives the focus back to a row's button. */
const isInUse = (body: HTMLElement | null) =>
  matchMedia('(hover: none)').matches ||
  !!body?.matches(':hover, :has(:focus-visible)') ||
  !!document.querySelector('dialog[open]');

/** While the pointer or the focus is in it, its rows stay where they are, and a button offers the new order. */
export function Table<Item>({ label, columns, keyOf, items, epoch, empty, above }: TableProps<Item>) {
  const frame = useRef<HTMLDivElement>(null);
  const body = useRef<HTMLTableSectionElement>(null);
  const drawn = useRef({ epoch, rows: new Map<string, { item: Item; height?: number }>() });
  /** Items whose new text would move the rows below them. */
  const [resizing, setResizing] = useState<Item[]>([]);

  const before = drawn.current.rows;
  const held = epoch === drawn.current.epoch && isInUse(body.current);
  const fresh = new Map(items?.map((item) => [String(keyOf?.(item) ?? (item as { id: unknown }).id), item]));
  const { keys, isBehind } = rowOrder([...before.keys()], [...fresh.keys()], held);
  const rows = keys.map((key) => {
    const item = fresh.get(key);
    const waits = !!item && held && resizing.includes(item);
    return { key, item: item && !waits ? item : before.get(key)!.item, gone: !item, waits };
  });
  const hadFocus = body.current?.matches(':focus-within');

  // eslint-disable-next-line react-hooks/exhaustive-deps -- It measures every drawing, and puts a row back only once.
  useLayoutEffect(() => {
    const heights = [...body.current!.rows].map((row) => row.offsetHeight);
    const resized = rows.filter(({ key, item }, index) => {
      const old = before.get(key);
      return held && old && old.item !== item && old.height !== heights[index];
    });
    if (resized.length)
      return setResizing(
        [...fresh.values()].filter(
          (item) => resizing.includes(item) || resized.some((row) => row.item === item),
        ),
      );
    drawn.current = {
      epoch,
      rows: new Map(rows.map(({ key, item }, index) => [key, { item, height: heights[index] }])),
    };
    if (hadFocus && document.activeElement === document.body) frame.current?.focus({ preventScroll: true });
  });

  function showChanges() {
    drawn.current.epoch = undefined;
    setResizing([]);
    frame.current?.focus({ preventScroll: true });
  }

  const total = columns.reduce((sum, { share }) => sum + share, 0);
  return (
    <>
      {above(
        <button
          class={isBehind || rows.some(({ waits }) => waits) ? 'update offered' : 'update'}
          onClick={showChanges}
        >
          Show changes
        </button>,
      )}
      <div class="table" tabIndex={-1} ref={frame}>
        <table aria-label={label}>
          <thead>
            <tr>
              {columns.map(({ title, share, kind }) => (
                <th key={title} scope="col" style={{ width: `${(100 * share) / total}%` }}>
                  <span class={kind === 'buttons' ? 'unseen' : 'caption'}>{title}</span>
                </th>
              ))}
            </tr>
          </thead>
          <tbody ref={body}>
            {rows.map(({ key, item, gone }) => (
              <tr key={key} class={gone ? 'gone' : ''}>
                {columns.map((column) => (
                  <Cell key={column.title} {...column} item={item} />
                ))}
              </tr>
            ))}
          </tbody>
        </table>
        {!rows.length && <p class="none">{items ? empty : 'Loading…'}</p>}
      </div>
    </>
  );
}

function Cell<Item>({ kind, title, cell, note, item }: Column<Item> & { item: Item }) {
  // An empty note keeps its line, so that no row changes its height.
  return (
    <td class={kind} data-title={title}>
      {cell(item)}
      {note && <small>{note(item) || '\u00a0'}</small>}
    </td>
  );
}

/** For `above`: a heading within a page. */
export const titled = (title: string) => (showChanges: ComponentChildren) => (
  <header>
    <h2 class="grow">{title}</h2>
    {showChanges}
  </header>
);

interface ListProps<Item> extends Pick<TableProps<Item>, 'columns' | 'keyOf' | 'empty'> {
  title: string;
  about: ComponentChildren;
  /** What can be searched for. Without it there is no search field. */
  search?: string;
  /** Beside the title. */
  tools?: ComponentChildren;
  everyMs?: number;
  load(
    client: Client,
    query: { q: string; after?: string },
  ): Promise<{
    items: Item[];
    next?: string | null;
    warning?: string;
    /** Stands in the search field's place. */
    filter?: ComponentChildren;
  }>;
}

/** A list that is searched, paged and refreshed. Its controls are above it, so that its length never moves them. */
export function ListPage<Item>(props: ListProps<Item>) {
  const { title, about, search, tools, everyMs = 5000, load, empty, ...table } = props;
  const [{ page, query }] = useState(() => parseAddress(location.hash));
  /** `cursors` has the `after` of each page past the first, up to the one shown. */
  const [{ q, cursors }, setPlace] = useState({ q: query.q ?? '', cursors: [] as string[] });
  const after = cursors.at(-1);
  const { answer, epoch, problem } = useFresh(
    async (client) => ({ ...(await load(client, { q: searchTerm(q), after })), q, after }),
    everyMs,
    `${after} ${q}`,
  );
  const next = answer?.q === q && answer.after === after && answer.next;
  const timer = useRef(0);
  useLayoutEffect(() => () => clearTimeout(timer.current), []);

  function typed(text: string) {
    clearTimeout(timer.current);
    const address = location.hash;
    timer.current = window.setTimeout(() => {
      // A link changes the address at once, but closes this page only in a later task.
      if (location.hash !== address) return;
      history.replaceState(null, '', addressOf(page, { ...query, q: text }));
      setPlace({ q: text, cursors: [] });
    }, SEARCH_DELAY_MS);
  }

  const controls = (showChanges: ComponentChildren) => (
    <>
      <div class="row wrap toolbar">
        {search && (
          <input
            id="search"
            aria-label="Search"
            defaultValue={query.q}
            placeholder={search}
            maxLength={200}
            autocomplete="off"
            spellcheck={false}
            enterkeyhint="search"
            onInput={({ currentTarget }) => typed(currentTarget.value.trim())}
          />
        )}
        {answer?.filter}
        <div class="row pager">
          {showChanges}
          <small>Page {cursors.length + 1}</small>
          {/* A button that is disabled would lose the focus. */}
          <button
            aria-label="Previous page"
            aria-disabled={!cursors.length}
            onClick={() => setPlace({ q, cursors: cursors.slice(0, -1) })}
          >
            ‹
          </button>
          <button
            aria-label="Next page"
            aria-disabled={!next}
            onClick={() => next && setPlace({ q, cursors: [...cursors, next] })}
          >
            ›
          </button>
        </div>
      </div>
      <ProblemLine text={problem ?? answer?.warning} />
    </>
  );
  return (
    <>
      <Header title={title}>{tools}</Header>
      <p class="none">{about}</p>
      <Table
        {...table}
        label={title}
        items={answer?.items}
        epoch={epoch}
        empty={answer?.after ? 'There are no more.' : answer?.q ? 'Nothing matches.' : empty}
        above={controls}
      />
    </>
  );
}
