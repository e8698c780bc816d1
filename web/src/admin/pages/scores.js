/** @import { ScoreTable, SeatScore } from '../../../types/wire' */
/** @import { Column } from '../table.js' */

import { formatScore, isolated } from '../../format.js';
import { make } from '../../ui/dom.js';
import { actionButton } from '../action.js';
import { moment, pageLink, playerLink } from '../cells.js';
import { get } from '../client.js';
import { listPage } from '../list-page.js';
import { patch } from '../patch.js';
import { resetName } from '../people-actions.js';

/** @type {Column<SeatScore>[]} */
const COLUMNS = [
  { title: 'Name', kind: 'heading', share: 2, cell: ({ player, name }) => playerLink(player, name) },
  { title: 'Score', cell: ({ score }) => formatScore(score) },
  {
    title: 'Match',
    share: 2,
    cell: ({ id, ended_at_ms }) => pageLink('matches', { q: id }, moment(ended_at_ms)),
  },
  {
    title: 'Actions',
    kind: 'buttons',
    share: 2,
    cell: ({ id, seat, name, player, score }) => [
      actionButton(resetName({ name, player }), 'Reset name'),
      actionButton({
        verb: 'Remove',
        subject: `the ${formatScore(score)} of ${isolated(name)}`,
        text: 'It leaves the best scores. The match stays.',
        done: 'The score is removed',
        final: true,
        route: ['DELETE', 'scores', id, seat],
      }),
    ],
  },
];

/** @param {Record<string, string>} query */
export function scoresPage({ mode }) {
  const tabs = make('nav', { className: 'tabs', ariaLabel: 'Modes' });
  return listPage({
    title: 'Scores',
    about: 'The best scores of each mode, as players see them.',
    empty: 'This mode has no score.',
    filter: tabs,
    columns: COLUMNS,
    keyOf: ({ id, seat }) => `${id}/${seat}`,
    everyMs: 10_000,
    async fetch() {
      /** @type {ScoreTable} */
      const answer = await get('scores', { mode });
      /** @param {string} name */
      const tab = (name) =>
        Object.assign(pageLink('scores', { mode: name }, name), {
          ariaCurrent: name === answer.mode ? 'true' : null,
        });
      patch(tabs, answer.modes.map(tab));
      return { items: answer.scores };
    },
  });
}
