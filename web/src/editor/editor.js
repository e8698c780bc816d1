/** @import { Activity } from '../../types/client' */
/** @import { Revision, Schema } from '../../types/editor' */
/** @import { ContestMatch } from '../contest/match.js' */

import { messageOf } from '../api.js';
import { navigate } from '../navigation.js';
import { ask } from '../ui/dialogs.js';
import { make, toast } from '../ui/dom.js';
import { addScreen } from '../ui/page.js';
import { Checker } from './checker.js';
import { Draft } from './draft.js';
import { download } from './files.js';
import { FindingList } from './findings.js';
import { Header, undoByKey } from './header.js';
import { isUnpainted } from './levels.js';
import { showOpenDialog } from './open-dialog.js';
import { Panes } from './panes.js';
import { isEqual } from './paths.js';
import { checkRevision } from './requests.js';
import { draftAddress, saveDraft, savedDrafts } from './saved-drafts.js';
import { showShareDialog } from './share-dialog.js';
import { prepareTrial } from './trial.js';
import { Workbench } from './workbench.js';

const SHARING_OFF =
  'Sharing is off on this server, so Share and Try it are too. You can still download your board.';
const LEAVING_UNSAVED = {
  title: 'Leave this draft?',
  text: 'This browser could not keep it, so it will be lost unless you download it first.',
  yes: 'Leave',
  no: 'Stay',
};

/**
 * @typedef {object} Opening
 * @property {string} id The draft's. It is saved from its first change on.
 * @property {Revision} revision
 * @property {Schema} schema
 * @property {boolean} sharing Whether the server takes players' modes.
 * @property {(revision: Revision) => void} openImported
 */

/**
 * The editor's screen for one draft. Every change goes through the draft, and every part is then shown again.
 * @implements {Activity}
 */
export class Editor {
  #id;
  #draft;
  #checker;
  #header;
  #bench;
  #panes;
  #findings = new FindingList((finding) => this.#panes.reveal(finding));
  #screen;
  /** @type {ContestMatch | null} */
  #trial = null;
  #listening = new AbortController();
  /** The revision last given to storage, or taken from it. */
  #saved;
  #isSaved = true;
  #isBusy = false;

  /** @param {Opening} opening */
  constructor({ id, revision, schema, sharing, openImported }) {
    const draft = new Draft(revision);
    this.#id = id;
    this.#draft = draft;
    this.#saved = revision;
    this.#checker = new Checker(draft, checkRevision, window, () => this.#show());
    this.#bench = new Workbench(draft, schema, () => this.#show());
    this.#panes = new Panes(draft, schema, this.#bench, () => this.#playableSource());
    const ifSharing = (/** @type {() => void} */ command) => (sharing ? command : () => toast(SHARING_OFF));
    this.#header = new Header(draft, {
      open: () =>
        showOpenDialog(id, openImported, () => this.#mayLeave()).addEventListener('close', () =>
          this.#saveAgain(),
        ),
      download: () =>
        this.#checker
          .settle()
          .catch(() => {})
          .then(() => download(draft.revision)),
      tryIt: ifSharing(() => this.#tryIt()),
      share: ifSharing(() => this.#withSource(showShareDialog)),
    });
    const { title, actions } = this.#header;
    if (!sharing) for (const button of actions.querySelectorAll('[id]')) button.ariaDisabled = 'true';
    const side = make(
      'div',
      { id: 'side' },
      this.#findings.element,
      !sharing && make('small', '', SHARING_OFF),
      this.#panes.element,
    );
    const parts = [
      make('h1', 'unseen', 'Editor'),
      title,
      actions,
      this.#bench.stage,
      this.#findings.summary,
      this.#bench.tools,
      side,
    ];
    this.#screen = addScreen({ id: 'editor', title: 'Editor', className: 'dark' }, ...parts);
    draft.listen((cause) => {
      if (cause === 'edit' && draft.revision !== this.#saved) this.save();
      this.#show();
    });
    const { signal } = this.#listening;
    addEventListener('keydown', (event) => this.#trial || undoByKey(event, draft), { signal });
    addEventListener('beforeunload', (event) => this.#isSaved || event.preventDefault(), { signal });
    title.querySelector('a')?.addEventListener('click', (click) => this.#askBeforeLeaving(click));
    addEventListener('storage', () => this.#followOtherTab(), { signal });
    this.#show();
  }

  /** @param {number} now */
  frame(now) {
    this.#trial?.frame(now);
  }

  interceptBack() {
    return !!this.#trial?.interceptBack();
  }

  close() {
    this.#listening.abort();
    this.#trial?.close();
    this.#checker.close();
    this.#bench.close();
    this.#screen.close();
  }

  /** Stores the draft, and puts its address in the address bar, so that a reload opens it. */
  save() {
    this.#saved = this.#draft.revision;
    this.#isSaved = saveDraft(this.#id, this.#saved);
    const address = draftAddress(this.#id);
    if (this.#isSaved && location.search !== address) history.replaceState(history.state, '', address);
  }

  /** Deleting an older draft may have made room. */
  #saveAgain() {
    if (this.#isSaved || this.#listening.signal.aborted) return;
    this.save();
    this.#show();
  }

  /** False if the draft is not saved, and its author would rather keep it. */
  async #mayLeave() {
    this.#saveAgain();
    return this.#isSaved || ask(LEAVING_UNSAVED);
  }

  /** @param {Event} click On the link to the front page. */
  async #askBeforeLeaving(click) {
    if (this.#isSaved) return;
    click.preventDefault();
    click.stopPropagation();
    if (await this.#mayLeave()) navigate('./');
  }

  #show() {
    this.#header.show();
    this.#bench.show();
    this.#panes.show();
    const levels = this.#draft.file?.levels;
    const isBlank = levels?.length === 1 && isUnpainted(levels[0]);
    const isUntouched = isBlank && !this.#draft.canUndo;
    this.#findings.show(this.#draft, {
      failure: this.#checker.failure,
      isSaved: this.#isSaved,
      isBlank: isUntouched,
    });
  }

  /** A change to this draft in another tab becomes a step here, so neither tab saves over the other's work. */
  #followOtherTab() {
    const stored = savedDrafts().find(({ id }) => id === this.#id)?.revision;
    if (!stored || !this.#isSaved || isEqual(stored, JSON.parse(JSON.stringify(this.#saved)))) return;
    this.#saved = stored;
    this.#draft.replace(stored, 'another tab');
  }

  async #playableSource() {
    await this.#checker.settle();
    const [fault] = this.#draft.faults;
    if (fault) throw new Error(`Mend this first: ${fault.message}`);
    return this.#draft.revision.source;
  }

  /**
   * Runs a command that needs a mode without faults, or leads to the first fault.
   * @param {(source: string) => unknown} command
   */
  async #withSource(command) {
    if (this.#isBusy) return;
    this.#isBusy = true;
    try {
      await this.#checker.settle();
      if (this.#listening.signal.aborted) return;
      if (this.#draft.faults.length) {
        this.#findings.leadToFault(this.#draft);
        this.#show();
      } else await command(this.#draft.revision.source);
    } catch (error) {
      toast(messageOf(error));
    } finally {
      this.#isBusy = false;
    }
  }

  #tryIt() {
    const back = () => {
      this.#trial?.close();
      this.#trial = null;
      this.#screen.show();
    };
    this.#withSource(async (source) => {
      const start = await prepareTrial(source, { back, again: () => this.#tryIt() });
      if (this.#listening.signal.aborted) return;
      this.#trial?.close();
      this.#trial = start();
    });
  }
}
