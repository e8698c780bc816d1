// A room's people in brief: who plays next, the queue and the evening's tally.

import { counted, formatScore } from '../format.js';
import { sidesOf } from '../sides.js';
import { Name, SeatMark } from '../ui/labels.js';
import type { Person, RoomView } from './room-view.js';

/** On the big screen, a list with a name of more letters than this gives its names more room. */
const SHORT_NAME = 6;

/** Says that someone is away or, given the view, whether a seated person is ready. */
export function State({ person: { id, ready, away }, view }: { person: Person; view?: RoomView }) {
  if (away) return <span class="state">Away</span>;
  if (!view?.gathering) return null;
  if (ready) return <span class="state set">Ready ✓</span>;
  const isAwaited = id != null && view.room.awaited?.includes(id);
  return isAwaited ? <span class="state awaited">Awaited</span> : <span class="state">Not ready</span>;
}

/** The next match's players, in brief. */
export function LineUp({ view }: { view: RoomView }) {
  const chip = (seat: number, person = view.seats[seat]) =>
    person && (
      <li key={seat} class={`seat-${seat}`}>
        <SeatMark seat={seat} />
        <Name name={person.label} />
        {!person.bot && <State person={person} view={view} />}
      </li>
    );
  return (
    <div>
      <h2 class="caption">Next match</h2>
      <ul id="next-players" class="chips">
        {sidesOf(view.welcome.rules).flatMap((side) => side.map((seat) => chip(seat)))}
      </ul>
    </div>
  );
}

const lengthOf = (people: { label: string }[]) =>
  people.some(({ label }) => label.length > SHORT_NAME) ? 'long' : '';

/** The queue, in brief. The big screen has it in its sidebar alone, as it has the tally. */
export function QueueChips({ view: { queue }, title }: { view: RoomView; title: string }) {
  return (
    queue.length > 0 && (
      <div class="in-sidebar">
        <h2 class="caption">{title}</h2>
        <ol class={`chips queue-chips ${lengthOf(queue)}`}>
          {queue.map(({ id, label }, index) => (
            <li key={id}>
              <b class="place">{index + 1}</b>
              <Name name={label} />
            </li>
          ))}
        </ol>
      </div>
    )
  );
}

/** People who are level on wins and points share a place. */
export function Tally({ view: { tally, self } }: { view: RoomView }) {
  return (
    tally.length > 0 && (
      <div class="in-sidebar">
        <h2 class="caption">The evening so far</h2>
        <ol class={`tally ${lengthOf(tally)}`}>
          {tally.map(({ id, label, wins, matches, points }) => (
            <li key={label} class={`wrap ${id == null ? 'gone' : id === self?.id ? 'own' : ''}`}>
              <b class="place">
                {tally.findIndex((other) => other.wins === wins && other.points === points) + 1}
              </b>
              <Name name={label} />
              <span class="totals wrap">
                <b class="wins">{counted(wins, 'win')}</b>
                <small class="played">{matches} played</small>
                <small class="earned">
                  {formatScore(points)} {points === 1 ? 'pt' : 'pts'}
                </small>
              </span>
            </li>
          ))}
        </ol>
      </div>
    )
  );
}
