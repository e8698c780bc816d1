import { useState } from 'preact/hooks';
import type { ModeListing } from '../../types/wire';
import { storedKey } from '../identity.js';
import { isSharedId } from '../modes.js';
import { enterRoom } from '../navigation.js';
import { createRoom } from '../rooms.js';
import { Choice, Choices, Dialog } from './dialog.js';
import { useIsMounted } from './hooks.js';
import { ModeChoices, SharedModeButton, useModes } from './mode-choice.js';
import { Loaded, Problem, type Values, useAction, valuesOf } from './requests.js';
import './create-room.css';

const BOTS = { '': 'None', easy: 'Easy', normal: 'Normal', hard: 'Hard' };

export function CreateRoom({ onClose }: { onClose: () => void }) {
  const modes = useModes();
  const [chosen, setChosen] = useState<ModeListing>();
  const [chosenBots, setBots] = useState<string>();
  const [wantsPublic, setPublic] = useState(false);
  const mode = chosen ?? modes.value?.[0];
  const bots = chosenBots ?? (mode?.bots === false ? '' : 'normal');
  const isUnlisted = !!mode && isSharedId(mode.name);
  const isPublic = wantsPublic && !isUnlisted;

  const isOpen = useIsMounted();
  async function create({ screen }: Values) {
    const body = { mode: mode?.name, public: isPublic, bots: !!bots, strength: bots || null };
    const { code, host_key } = await createRoom(body, storedKey());
    if (isOpen.current) enterRoom({ room: code, host_key, spectate: screen === 'big' });
  }
  const { run, busy, error } = useAction(create, { inline: true });

  /** Each mode says whether it has bots. */
  function choose(next: ModeListing) {
    setChosen(next);
    setBots(undefined);
  }
  return (
    <Dialog title="Create a room" onClose={onClose}>
      <form
        id="create-form"
        class="stack"
        aria-busy={busy || undefined}
        onSubmit={(event) => run(valuesOf(event))}
      >
        <fieldset>
          <legend class="caption">Mode</legend>
          <Loaded data={modes}>
            {(listed) => <ModeChoices id="modes" modes={listed} value={mode} onChange={choose} />}
          </Loaded>
          <SharedModeButton choose={choose} />
        </fieldset>
        <div class="row wrap">
          <Choices legend="Bots in free seats">
            {Object.entries(BOTS).map(([value, label]) => (
              <Choice
                key={value}
                name="bots"
                value={value}
                checked={value === bots}
                onChange={() => setBots(value)}
              >
                {label}
              </Choice>
            ))}
          </Choices>
          <Choices legend="Who can join">
            <Choice name="privacy" value="private" checked={!isPublic} onChange={() => setPublic(false)}>
              With the code
            </Choice>
            <Choice
              name="privacy"
              value="public"
              checked={isPublic}
              disabled={isUnlisted}
              onChange={() => setPublic(true)}
            >
              Anyone
            </Choice>
          </Choices>
          <Choices legend="On this screen">
            <Choice name="screen" value="player" defaultChecked>
              I play
            </Choice>
            <Choice name="screen" value="big">
              Big screen, for everyone
            </Choice>
          </Choices>
        </div>
        {isUnlisted && (
          <p id="unlisted" role="status">
            A room with a shared board is never listed in public, so people join it with the code.
          </p>
        )}
        <footer class="row wrap">
          <button id="create" class="primary">
            Create
          </button>
          <Problem error={error} />
        </footer>
      </form>
    </Dialog>
  );
}
