/** @import { MatchRecord } from '../../../types/wire' */
/** @import { Column } from '../table.js' */

import { isNotFound } from '../../api.js';
import { formatScore, formatTime } from '../../format.js';
import { make } from '../../ui/dom.js';
import { actionButton } from '../action.js';
import { moment, note, pageLink, playerLink } from '../cells.js';
import { get, getPage } from '../client.js';
import { listPage } from '../list-page.js';

const MATCH_ID = /^[0-9a-f]{32}$/i;

/** @type {Column<MatchRecord>[]} */
const COLUMNS = [
  {
    title: 'Ended',
    kind: 'heading',
    share: 2,
    cell: ({ ended_at_ms, id }) => [moment(ended_at_ms), note(make('code', '', id))],
  },
  { title: 'Mode', cell: ({ mode, seconds }) => [mode, note(formatTime(seconds))] },
  { title: 'Players', kind: 'long', share: 3, cell: lineUp },
  {
    title: 'Actions',
    kind: 'buttons',
    cell: ({ id }) =>
      actionButton({
        verb: 'Remove',
        subject: `match ${id}`,
        text: 'Its replay, its best scores and its daily score go with it. Ratings and standings stay.',
        done: 'The match is removed',
        final: true,
        route: ['DELETE', 'matches', id],
      }),
  },
];

/** @param {MatchRecord} match */
function lineUp({ participants = [], names, scores }) {
  const people = participants.length
    ? participants
    : names.flatMap((name, seat) => (name == null ? [] : [{ name, player: null, points: scores[seat] }]));
  return people.flatMap(({ name, player, points }, index) => [
    index > 0 && ', ',
    playerLink(player, name),
    `\u00a0${formatScore(points)}`,
  ]);
}

/** @param {Record<string, string>} query */
export function matchesPage({ player }) {
  return listPage({
    title: 'Matches',
    about: `${player ? `The matches of ${player}` : 'Finished matches'}, private ones too, the newest first.`,
    empty: 'No match is kept.',
    search: 'Mode, match id or replay link',
    tools: [!!player && pageLink('matches', {}, 'All players')],
    columns: COLUMNS,
    keyOf: ({ id }) => id,
    everyMs: 10_000,
    async fetch({ q, after }) {
      if (!MATCH_ID.test(q)) return getPage('matches', { mode: q.toLowerCase(), player, after });
      return get(`matches/${q.toLowerCase()}`).then(
        (match) => ({ items: [match] }),
        (error) => (isNotFound(error) ? { items: [] } : Promise.reject(error)),
      );
    },
  });
}
