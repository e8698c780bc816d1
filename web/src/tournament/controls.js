// The organiser's buttons.

/** @import { StandingsRow, Table, Tournament } from '../../types/wire' */
/** @import { Child } from '../ui/dom.js' */
/** @import { Commands } from './commands.js' */
/** @import { Drawing } from './table-card.js' */

import { counted } from '../format.js';
import { make } from '../ui/dom.js';
import { linkButton, panel } from '../ui/page.js';
import { entryAddress } from './addresses.js';
import { podium } from './podium.js';
import { replayAction, tableAction } from './table-actions.js';

/** @type {(id: string, label: string, onclick: () => void, className?: string) => HTMLButtonElement} */
const button = (id, label, onclick, className = '') => make('button', { id, className, onclick }, label);

/**
 * What moves the whole tournament on.
 * @type {(tournament: Tournament, commands: Commands) => HTMLElement}
 */
export function mainControls(tournament, commands) {
  const { phase, code, held, next_round_in_ms, round, planned_rounds } = tournament;
  if (phase === 'entry') return startControls(tournament, commands);
  if (phase === 'finished') {
    const note = make('p', 'none', 'The entry link now leads to the results and the replays.');
    const link = linkButton('See the results page', entryAddress(code), 'primary');
    return make('div', 'controls', podium(tournament), make('div', 'row wrap', link), note);
  }
  const inBreak = next_round_in_ms != null;
  const startNow = () => button('next-round', 'Start the next round', () => commands.hold(false), 'primary');
  const hold = held
    ? button('hold', 'Release the hold', () => commands.hold(false))
    : button('hold', 'Hold the next round', () => commands.hold(true));
  const canHold = round < (planned_rounds ?? 0) && !(held && inBreak);
  const end = button('finish', 'End now', () => commands.finish(), 'link');
  const note = held
    ? 'The next round waits for you.'
    : 'You need do nothing more: each round starts by itself.';
  return make(
    'div',
    'controls',
    make('div', 'row wrap', inBreak && startNow(), canHold && hold, end),
    make('p', 'none', note),
  );
}

/** @type {(tournament: Tournament, commands: Commands) => HTMLElement} */
function startControls({ entrants, format }, commands) {
  const start = button(
    'start',
    entrants < 2 ? 'Start' : `Start with ${counted(entrants, 'player')}`,
    () => commands.start(),
    'primary',
  );
  start.disabled = entrants < 2;
  const late =
    format === 'swiss'
      ? 'Latecomers can still enter until the last round.'
      : 'Nobody can enter a knockout after its start.';
  const note = make('p', 'none', start.disabled ? 'It takes at least two entrants.' : late);
  return panel(
    '3 · Start when everyone is in',
    make('div', 'controls', make('div', 'row wrap', start), note),
  );
}

/** @type {(drawing: Drawing, table: Table, round: number, commands: Commands) => Child[]} */
export const tableControls = ({ tournament, names }, table, round, commands) => [
  replayAction(table, round),
  tableAction(table.finished ? 'Correct' : 'Decide', table, round, () =>
    commands.correct(table, round, names),
  ),
  round === tournament.round &&
    tableAction('Play again', table, round, () => commands.playAgain(table, round)),
];

/** @type {(row: StandingsRow, name: string, commands: Commands) => Child} */
export function removeControl({ player, status }, name, commands) {
  const element = button(`remove-${player}`, 'Remove', () => commands.remove(player, name), 'link remove');
  element.ariaLabel = `Remove ${name}`;
  return status !== 'removed' && element;
}
