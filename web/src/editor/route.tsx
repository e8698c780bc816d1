// The editor's screen. Every change goes through the draft, and every part is then drawn from it again.

import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Finding, Revision, Schema } from '../../types/editor';
import { messageOf } from '../api.js';
import { storedKey } from '../identity.js';
import { type RouteProps, linkOf, navigate } from '../navigation.js';
import { createRoom } from '../rooms.js';
import { ask } from '../ui/dialog.js';
import { useBack, useListener, useModel } from '../ui/hooks.js';
import { Icon } from '../ui/labels.js';
import { toast } from '../ui/notices.js';
import { useAction, useData } from '../ui/requests.js';
import { FailureScreen, Screen, Waiting } from '../ui/screen.js';
import { fetchMode } from '../ui/shared-modes.js';
import { Bench, blankRevision, shortcutOf } from './bench.js';
import { Board, Tools, focusCell } from './board.js';
import { OpenDialog, ShareDialog, download } from './dialogs.js';
import { Checker, Draft, MOST_DRAFTS, Saver, draftAddress, newDraftId, savedDrafts } from './draft.js';
import { Findings, FirstFinding, type Refused, useVerdict } from './findings.js';
import { TextInput, fieldFor, fieldsOf, focusField, useTyped } from './form.js';
import { boardOf, levelsOf, originOf } from './levels.js';
import { levelOfFinding } from './painting.js';
import { Panes, type Tab, focusLine } from './panes.js';
import { type SharingPolicy, checkRevision, fetchPolicy, fetchSchema } from './requests.js';
import { Trial } from './trial.js';
import { MakeItARun, Upgrades, isRun } from './upgrades.js';
import { withValue } from './values.js';
import './editor.css';

const SHARING_OFF =
  'Sharing is off on this server, so Share and Try it are too. You can still download your board.';
const UNSAVED = `This browser cannot keep the draft. Download it, or delete older drafts under Open: ${MOST_DRAFTS} are kept at most.`;
const LEAVING_UNSAVED = {
  title: 'Leave this draft?',
  text: 'This browser could not keep it, so it will be lost unless you download it first.',
  yes: 'Leave',
  no: 'Stay',
};

interface Opening {
  id: string;
  revision: Revision;
  /** It is saved at once. Any other draft is saved from its first change on. */
  isImported?: boolean;
}

export default function Route({ query }: RouteProps) {
  const { value, error } = useData(() => Promise.all([fetchSchema(), fetchPolicy(), openingFor(query)]), []);
  const [imported, setImported] = useState<Opening | null>(null);
  if (!value)
    return error ? <FailureScreen failure={{ code: 'bad_message', message: error.message }} /> : <Waiting />;
  const [schema, policy, first] = value;
  const opening = imported ?? first;
  const openImported = (revision: Revision) => setImported({ id: newDraftId(), revision, isImported: true });
  return (
    <Editor key={opening.id} opening={opening} schema={schema} policy={policy} openImported={openImported} />
  );
}

/** With neither a mode nor a draft it is the latest draft. An unknown draft is a new board. */
async function openingFor(query: URLSearchParams): Promise<Opening> {
  const [mode, id] = [query.get('edit'), query.get('draft')];
  if (mode)
    return {
      id: newDraftId(),
      revision: { source: (await fetchMode(mode)).source, file: null, stale: 'file' },
    };
  return (
    savedDrafts().find((draft) => !id || draft.id === id) ?? {
      id: id || newDraftId(),
      revision: blankRevision(),
    }
  );
}

interface EditorProps {
  opening: Opening;
  schema: Schema;
  policy: SharingPolicy;
  openImported: (revision: Revision) => void;
}

function Editor({ opening, schema, policy, openImported }: EditorProps) {
  const { draft, saver, checker, bench, changed } = useModel((changed) => {
    const draft = new Draft(opening.revision);
    const saver = new Saver(opening.id, draft);
    const checker = new Checker(
      draft,
      (revision, simulate) => checkRevision(revision, simulate, policy),
      window,
      changed,
    );
    if (opening.isImported) saver.save();
    draft.listen(changed);
    return {
      draft,
      saver,
      checker,
      bench: new Bench(draft, schema, changed),
      changed,
      close: () => checker.close(),
    };
  });
  /** What is over the editor: a dialog, or a match in the room with this code. */
  const [over, setOver] = useState<'open' | { shared: string } | { room: string } | null>(null);
  const room = over && over !== 'open' && 'room' in over ? over.room : null;
  const [refused, setRefused] = useState<Refused>(null);
  const verdict = useVerdict(draft, refused);
  const { tab, setTab, reveal, edit } = usePlaces(bench);
  const close = () => setOver(null);
  const mayLeave = useLeaving(saver, opening.id, room ? close : null);

  useListener(window, 'storage', () => saver.followOtherTab());
  useListener(window, 'keydown', (event) => room || undoByKey(event, draft));

  /** Runs a command that needs a mode without faults, or leads to the first fault. */
  const command = useAction(async (name: 'try' | 'share') => {
    if (!policy.enabled) return toast(SHARING_OFF);
    await checker.settle();
    const { revision, faults } = draft;
    if (faults.length) {
      setRefused({ revision });
      return reveal(faults[0]);
    }
    const { source } = revision;
    if (name === 'share') return setOver({ shared: source });
    const { code } = await createRoom(
      { source, board: boardOf(bench.subject.file, bench.subject.level) },
      storedKey(),
    );
    setOver({ room: code });
  });
  // Without a connection the draft is saved as it stands.
  const downloading = useAction(() =>
    checker
      .settle()
      .catch(() => {})
      .then(() => download(draft.revision)),
  );
  async function open(next: string | Revision) {
    if (!(await mayLeave())) return;
    if (typeof next === 'string') navigate(next);
    else openImported(next);
  }
  function saveAgain() {
    if (saver.state === 'unsaved') saver.save();
    changed();
  }

  if (room) return <Trial key={room} room={room} back={close} again={() => command.run('try')} />;
  const unchecked = checker.failure ? `Not checked, and trying again. ${messageOf(checker.failure)}` : '';
  const trouble = saver.state === 'unsaved' ? `${UNSAVED} ${unchecked}` : unchecked;
  return (
    <Screen id="editor" title="Editor" class="dark">
      <h1 class="unseen">Editor</h1>
      <div id="draft-title">
        <a class="button tool" href="./" aria-label="Front page" title="Front page">
          <Icon path="M15 5l-7 7 7 7" />
        </a>
        <DraftName draft={draft} />
        <Tool label="Open" path="M3 19V5h6l2 3h10v11z" onClick={() => setOver('open')} />
        <Tool label="Download" path="M12 4v11M7 11l5 5 5-5M5 20h14" onClick={downloading.run} />
      </div>
      <div id="draft-actions" class="wrap">
        <Tool
          label="Undo"
          path="M9 4L4 9l5 5M4 9h10a5.5 5.5 0 0 1 0 11h-3"
          isOff={!draft.canUndo}
          onClick={() => draft.undo()}
        />
        <Tool
          label="Redo"
          path="M15 4l5 5-5 5M20 9H10a5.5 5.5 0 0 0 0 11h3"
          isOff={!draft.canRedo}
          onClick={() => draft.redo()}
        />
        <button class="fill accent" aria-disabled={!policy.enabled} onClick={() => command.run('try')}>
          Try it
        </button>
        <button class="fill" aria-disabled={!policy.enabled} onClick={() => command.run('share')}>
          Share
        </button>
      </div>
      {isRun(bench.subject.file) ? <Upgrades bench={bench} edit={edit} /> : <Board bench={bench} />}
      <FirstFinding verdict={verdict} trouble={trouble} />
      {!isRun(bench.subject.file) && <Tools bench={bench} />}
      <div id="side">
        <Findings verdict={verdict} trouble={trouble} isChecked={draft.isChecked} reveal={reveal} />
        <MakeItARun bench={bench} />
        {!policy.enabled && <small>{SHARING_OFF}</small>}
        <Panes bench={bench} tab={tab} choose={setTab} settle={() => checker.settle()} />
      </div>
      {over === 'open' && (
        <OpenDialog current={opening.id} policy={policy} open={open} deleted={saveAgain} onClose={close} />
      )}
      {over && over !== 'open' && 'shared' in over && <ShareDialog source={over.shared} onClose={close} />}
    </Screen>
  );
}

/** It is never disabled, because a disabled button loses the focus. */
const Tool = (props: { label: string; path: string; isOff?: boolean; onClick: () => void }) => (
  <button
    class="tool"
    aria-label={props.label}
    title={props.label}
    aria-disabled={props.isOff}
    onClick={() => props.onClick()}
  >
    <Icon path={props.path} />
  </button>
);

function DraftName({ draft }: { draft: Draft }) {
  const name = draft.revision.file?.name ?? '';
  const [typed, setTyped] = useTyped(name);
  function type(text: string) {
    setTyped({ text, value: text.trim() });
    draft.setFile(withValue(draft.file ?? {}, ['name'], text.trim() || undefined), 'name');
  }
  return (
    <TextInput
      id="draft-name"
      aria-label="Name"
      placeholder="Name"
      aria-invalid={draft.faults.some(({ key }) => key === 'name')}
      readOnly={!draft.file}
      value={typed?.text ?? name}
      onText={type}
    />
  );
}

/** The usual keys for undo and redo. A text field keeps its own. */
function undoByKey(event: KeyboardEvent, draft: Draft) {
  const key = (event.ctrlKey || event.metaKey) && shortcutOf(event);
  const isTyping =
    event.target instanceof Element && event.target.matches('textarea, input:not([type]), dialog *');
  if (isTyping || (key !== 'z' && key !== 'y')) return;
  event.preventDefault();
  if (key === 'y' || event.shiftKey) draft.redo();
  else draft.undo();
}

/** The tab that is open, and `reveal`, which goes to the cell, the field or the line that a finding is about. */
function usePlaces(bench: Bench) {
  // The focus moves once the tab and the level are on the screen.
  const [place, setPlace] = useState<{ tab: Tab; focus?: () => void }>({ tab: 'rules' });
  useLayoutEffect(() => place.focus?.(), [place]);
  function reveal(finding: Finding) {
    const { key, line, cells } = finding;
    const level = levelOfFinding(finding);
    if (level != null) bench.choose({ level });
    const { file, level: shown, measures } = bench.subject;
    const [left, top] = originOf(levelsOf(file)[shown].map ?? [], measures.side);
    const [{ row, column } = { row: 1, column: 1 }] = cells;
    const toCell = () => focusCell([left + column - 1, top + row - 1]);
    // A value of the wrong shape is in the text alone.
    const field =
      Object.hasOwn(file, key.split(/[.[]/)[0]) && fieldFor(fieldsOf(bench.schema, file, level), key);
    const isInText = !bench.draft.file || place.tab === 'source' || (level == null && !field);
    if (isInText) setPlace({ tab: 'source', focus: () => focusLine(line) });
    else if (cells.length) setPlace({ tab: place.tab, focus: toCell });
    else
      setPlace({ tab: level == null ? 'rules' : 'level', focus: field ? () => focusField(field) : toCell });
  }
  function edit(key: string) {
    const field = fieldFor(fieldsOf(bench.schema, bench.subject.file, null), key);
    setPlace({ tab: 'rules', focus: field && (() => focusField(field)) });
  }
  return { tab: place.tab, setTab: (tab: Tab) => setPlace({ tab }), reveal, edit };
}

/**
 * Puts a saved draft's address in the address bar, so that a reload opens it, and has every way out of an unsaved one
 * ask first. While the draft is being tried, Back calls `endTrial`.
 */
function useLeaving(saver: Saver, id: string, endTrial: (() => void) | null) {
  const [address, isLeaving] = [useRef(location.search), useRef(false)];
  useLayoutEffect(() => {
    if (saver.state !== 'saved') return;
    address.current = draftAddress(id);
    history.replaceState(history.state, '', address.current);
  }, [saver.state, id, address]);

  const isAtRisk = () => saver.state === 'unsaved' && !isLeaving.current;
  const mayLeave = async () => !isAtRisk() || (isLeaving.current = await ask(LEAVING_UNSAVED));
  useListener(window, 'beforeunload', (event) => isAtRisk() && event.preventDefault());
  useListener(document, 'click', async (click) => {
    const link = linkOf(click);
    if (!link || !isAtRisk()) return;
    click.preventDefault();
    if (await mayLeave()) navigate(link.href);
  });
  useBack(() => {
    if (!endTrial && !isAtRisk()) return false;
    if (location.search !== address.current) history.pushState(null, '', address.current);
    if (endTrial) endTrial();
    else mayLeave().then((yes) => yes && history.back());
    return true;
  });
  return mayLeave;
}
