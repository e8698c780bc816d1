// The modes that players have shared: their list, and one with a picture of each level.

import { useContext } from 'preact/hooks';
import type { ModeFile, Schema } from '../../types/editor';
import type { SharedBoard, SharedModeRow } from '../../types/wire';
import { levelName, levelsOf, measure } from '../editor/levels.js';
import { LevelPicture } from '../editor/picture.js';
import { isolated } from '../format.js';
import { modeAddress } from '../modes.js';
import { useData } from '../ui/requests.js';
import { type Client, siteRoot } from './api.js';
import { Link, ModeLink, Moment, PlayerLink, Tag } from './cells.js';
import { type Action, Header, OperatorContext, type PageProps, ProblemLine, useFresh } from './parts.js';
import { Buttons, type Column, ListPage, buttons, heading, long, plain } from './table.js';

const PIXELS = { thumbnail: 240, level: 700 };

let schema: Schema | undefined;

/** Null if the mode has been removed. */
async function loadBoard(client: Client, id: string) {
  const board = await client.find<SharedBoard>('modes', id);
  if (!board) return null;
  schema ??= await client.get<Schema>('modes/schema');
  const file = (board.file ?? {}) as ModeFile;
  const measures = measure(schema, file);
  return { ...board, levels: levelsOf(file).map((_, level) => ({ file, level, measures })) };
}

const GameLink = ({ id }: { id: string }) => (
  <a href={siteRoot() + modeAddress(id)} target="_blank">
    Open in the game
  </a>
);

const Authors = ({ authors }: SharedModeRow) =>
  authors.map((author, index) => [index > 0 && ', ', <PlayerLink key={author} player={author} />]);

const actionsOf = (mode: SharedModeRow) => [
  (mode.featured ? unfeature : feature)(mode),
  removeMode(mode.id, mode.title),
];

/** The first level, which leads to them all. Its place is kept while it loads, so that no row moves. */
export function BoardThumbnail({ id }: { id: string }) {
  const { client } = useContext(OperatorContext);
  const { value: board } = useData(() => loadBoard(client, id), [id]);
  return (
    <span class="thumbnail">
      {board && (
        <Link to="mode" query={{ id }}>
          <LevelPicture
            subject={board.levels[0]}
            pixels={PIXELS.thumbnail}
            role="img"
            aria-label={`The board of ${board.title}`}
          />
        </Link>
      )}
    </span>
  );
}

const Title = ({ id, title, featured }: SharedModeRow) => (
  <>
    <ModeLink mode={id} title={title} /> {featured && <Tag tone="good">featured</Tag>}
  </>
);

const COLUMNS: Column<SharedModeRow>[] = [
  heading('Mode', 2, Title, ({ id }) => <code>{id}</code>),
  long('Description', 2.4, ({ description }) => !!description && <bdi>{description}</bdi>),
  plain('Shared by', 1.6, Authors, ({ shared_at_ms }) => <Moment ms={shared_at_ms} />),
  buttons(2, actionsOf),
];

export const ModesPage = () => (
  <ListPage
    title="Shared modes"
    about="What players have made in the editor and shared, the newest first."
    empty="No mode is shared."
    search="Name, id, link or author’s id"
    columns={COLUMNS}
    everyMs={10_000}
    load={(client, query) => client.page<SharedModeRow>('modes', query)}
  />
);

export function ModePage({ query: { id = '' } }: PageProps) {
  const { answer: board, problem } = useFresh((client) => loadBoard(client, id));
  return (
    <>
      <Header title={<bdi>{board?.title ?? 'Shared mode'}</bdi>}>
        {board && <Buttons of={actionsOf(board)} />}
      </Header>
      <ProblemLine text={problem} />
      {board === null && <p class="none">There is no such mode. It may have been removed or withdrawn.</p>}
      {board && (
        <>
          <p dir="auto">{board.description}</p>
          <p class="none">
            Shared by <Authors {...board} />, on <Moment ms={board.shared_at_ms} />.{' '}
            <Link to="rooms" query={{ q: board.id }}>
              Rooms that play it
            </Link>
          </p>
          <p class="none">
            {board.beside_game ? (
              <GameLink id={board.id} />
            ) : (
              <>
                To play it, add <code>{modeAddress(board.id)}</code> to the game’s address.
              </>
            )}
          </p>
          <div class="levels">
            {board.levels.map((subject) => (
              <figure key={subject.level}>
                <LevelPicture subject={subject} pixels={PIXELS.level} />
                <figcaption dir="auto">{levelName(subject.file, subject.level)}</figcaption>
              </figure>
            ))}
          </div>
        </>
      )}
    </>
  );
}

export const removeMode = (id: string, title: string): Action => ({
  verb: 'Remove',
  subject: `the mode ${isolated(title)}`,
  text: 'Its rooms close, its tournaments end, and its link and replays stop working. It cannot be shared again.',
  done: 'The mode is removed',
  final: true,
  route: ['DELETE', 'modes', id],
});

const feature = ({ id, title }: SharedModeRow): Action => ({
  verb: 'Feature',
  subject: isolated(title),
  text: 'Everyone sees it on the front page.',
  done: 'The mode is on the front page',
  route: ['POST', 'modes', id, 'feature'],
});

const unfeature = ({ id, title }: SharedModeRow): Action => ({
  verb: 'Unfeature',
  subject: isolated(title),
  text: 'It leaves the front page, and its link still works.',
  done: 'The mode has left the front page',
  route: ['DELETE', 'modes', id, 'feature'],
});
