// What the results say of a run: how deep it went, with which builds, and the link to the same seed.

import type { GameOver } from '../../../types/wire';
import { absoluteUrl } from '../../api.js';
import { DRAFT_ID } from '../../modes.js';
import type { RoomView } from '../room-view.js';
import { Name, SeatMark } from '../../ui/labels.js';
import { CopyField } from '../../ui/share.js';
import { runAddress } from './address.js';
import { BuildChips } from './upgrade.js';
import './ending.css';

export function RunEnding({ result: { run, names }, view }: { result: GameOver; view: RoomView }) {
  const { upgrades = [], bosses = [] } = view.welcome.rules.run ?? {};
  if (!run) return null;
  const { seed, depth, boards } = run;
  const { mode } = view.room;
  const builds = run.builds.flatMap((picked, seat) => {
    // The host may have changed the mode since.
    const build = picked.flatMap((name) => upgrades.filter((upgrade) => upgrade.name === name));
    return build.length ? { seat, build } : [];
  });
  return (
    <div id="run-ending" class="stack">
      <div>
        <h2 class="caption">
          {depth} of {boards} boards cleared
        </h2>
        <div id="depth" aria-hidden="true">
          {Array.from({ length: boards }, (_, board) => (
            <i
              key={board}
              data-boss={bosses.includes(board)}
              class={board < depth ? 'good' : board === depth ? 'bad' : ''}
            />
          ))}
        </div>
      </div>
      {builds.map(({ seat, build }) => (
        <div key={seat}>
          <h2 class="caption row">
            <SeatMark seat={seat} />
            {builds.length > 1 ? <Name name={names[seat] ?? 'Left'} /> : 'The build'}
          </h2>
          <BuildChips build={build} />
        </div>
      ))}
      {mode && mode !== DRAFT_ID && (
        <div>
          <h2 class="caption">Dare a friend: the same boards</h2>
          <CopyField
            id="seed-link"
            label="The link to this seed"
            text={absoluteUrl(runAddress(mode, seed))}
          />
        </div>
      )}
    </div>
  );
}
