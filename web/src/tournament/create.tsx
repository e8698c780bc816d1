// The form that creates a tournament, and those that this browser has created before.

import type { ComponentProps } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { CreatedTournament, ModeListing } from '../../types/wire';
import { fetchModes, requestJson } from '../api.js';
import { storedKey } from '../identity.js';
import { redirect } from '../navigation.js';
import { Choice, Choices } from '../ui/dialog.js';
import { NameLine } from '../ui/labels.js';
import { ModeChoices, SharedModeButton } from '../ui/mode-choice.js';
import { Form, Loaded, useData } from '../ui/requests.js';
import { Page, Panel } from '../ui/page.js';
import { fetchMode } from '../ui/shared-modes.js';
import { forgetDeleted, keepHostKey, organised, organiserAddress } from './access.js';
import { titleOf } from './wording.js';

const SUGGESTED_MODE = 'duel';
const FORMATS = [
  [
    'swiss',
    'Swiss',
    'Everyone plays every round, against people who are doing about as well. Latecomers can join.',
  ],
  ['knockout', 'Knockout', 'The better half of each table goes on, until a final. The rest are out.'],
];

/** `wanted` is the mode to choose at first. */
export function Creation({ wanted }: { wanted: string | null }) {
  const data = useData(async () => {
    const [modes, first] = await Promise.all([fetchModes(), wanted ? fetchMode(wanted) : null]);
    const others = modes.filter(({ name }) => name !== first?.name);
    others.sort((a, b) => Number(b.name === SUGGESTED_MODE) - Number(a.name === SUGGESTED_MODE));
    // In a co-operative mode nobody beats anybody.
    return (first ? [first, ...others] : others).filter(({ team }) => !team);
  }, [wanted]);
  // Its end draws the page again.
  useData(forgetDeleted, []);
  const earlier = organised();
  return (
    <Page id="new-tournament" title="Run a tournament">
      <div class="heading">
        <h1>Run a tournament</h1>
        <p class="lead">
          You get one code to share with 2 to 256 people. Their phones take them to each match, and the scores
          add up by themselves.
        </p>
      </div>
      <Loaded data={data}>{(modes) => <Settings modes={modes} />}</Loaded>
      {earlier.length > 0 && (
        <Panel title="Your tournaments">
          <ul class="lines">
            {earlier.map(({ code, title }) => (
              <li key={code}>
                <NameLine name={title} note={code} />
                <a class="button" href={organiserAddress(code)}>
                  Open
                </a>
              </li>
            ))}
          </ul>
        </Panel>
      )}
    </Page>
  );
}

function Settings({ modes }: { modes: ModeListing[] }) {
  const [mode, setMode] = useState(modes[0]);
  const [format, setFormat] = useState('swiss');
  const button = useRef<HTMLButtonElement>(null);

  function chooseShared(shared: ModeListing) {
    if (shared.team) throw new Error('That board is for a team, so nobody could win a tournament of it.');
    setMode(shared);
  }

  async function create({ name, rounds, no_show_seconds, break_seconds }: Record<string, string>) {
    const number = (typed?: string) => (typed ? Number(typed) : undefined);
    const body = {
      name: name || undefined,
      mode: mode.name,
      format,
      rounds: number(rounds),
      no_show_seconds: number(no_show_seconds),
      break_seconds: number(break_seconds),
    };
    const { code, host_key } = await requestJson<CreatedTournament>('tournaments', {
      method: 'POST',
      body,
      key: storedKey(),
    });
    keepHostKey(code, host_key, titleOf(name, mode.title ?? mode.name));
    // They may have gone elsewhere by now.
    if (button.current) redirect(organiserAddress(code));
  }

  return (
    <Form class="column" action={create}>
      <fieldset>
        <legend class="caption">Game</legend>
        <ModeChoices modes={modes} value={mode} onChange={setMode} />
        <SharedModeButton choose={chooseShared} />
      </fieldset>
      <Choices legend="Format" class="modes">
        {FORMATS.map(([value, name, about]) => (
          <Choice key={value} name="format" checked={value === format} onChange={() => setFormat(value)}>
            <b>{name}</b>
            <small>{about}</small>
          </Choice>
        ))}
      </Choices>
      <div class="fields">
        <Field
          label="Name"
          hint="Shown on every screen."
          name="name"
          maxLength={32}
          dir="auto"
          placeholder="Optional"
          autocomplete="off"
        />
        {format === 'swiss' && (
          <Field
            label="Rounds"
            hint="Left empty, it suits the number of entrants."
            name="rounds"
            type="number"
            min={1}
            max={20}
            placeholder="Automatic"
          />
        )}
        <Field
          label="Seconds to turn up"
          hint="Whoever takes longer forfeits the match."
          name="no_show_seconds"
          type="number"
          min={1}
          max={600}
          defaultValue="45"
        />
        <Field
          label="Seconds between rounds"
          hint="You can also hold a round."
          name="break_seconds"
          type="number"
          min={0}
          max={600}
          defaultValue="10"
        />
      </div>
      <div>
        <button ref={button} class="primary">
          Create the tournament
        </button>
      </div>
    </Form>
  );
}

const Field = ({ label, hint, ...input }: ComponentProps<'input'> & { label: string; hint: string }) => (
  <div>
    <label>
      <span class="caption">{label}</span>
      <input {...input} />
    </label>
    <small>{hint}</small>
  </div>
);
