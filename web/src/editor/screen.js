/** @import { Activity } from '../../types/client' */
/** @import { Revision } from '../../types/editor' */
/** @import { Opening } from './editor.js' */

import { messageOf, requestJson } from '../api.js';
import { fetchMode } from '../ui/shared-modes/requests.js';
import { showScreen } from '../ui/dom.js';
import { showFailure } from '../ui/failure.js';
import { blankRevision } from './blank.js';
import { Editor } from './editor.js';
import { fetchSchema } from './requests.js';
import { newDraftId, savedDrafts } from './saved-drafts.js';

/**
 * The editor's route. It fetches what the editor needs, and then runs it.
 * @implements {Activity}
 */
export class EditorScreen {
  /** @type {Editor | null} */
  #editor = null;
  #closed = false;

  /**
   * With neither a mode nor a draft it opens the latest draft. An unknown draft is a new board.
   * @param {string | null} mode One to start a new draft from.
   * @param {string | null} draft
   */
  constructor(mode, draft) {
    Promise.all([fetchSchema(), requestJson('modes/sharing'), startingPoint(mode, draft)]).then(
      ([schema, { enabled }, start]) => this.#open({ schema, sharing: enabled, ...start }),
      (error) => this.#closed || showFailure({ code: 'bad_message', message: messageOf(error) }),
    );
  }

  /** @param {number} now */
  frame(now) {
    this.#editor?.frame(now);
  }

  interceptBack() {
    return !!this.#editor?.interceptBack();
  }

  close() {
    this.#closed = true;
    this.#editor?.close();
  }

  /** @param {Omit<Opening, 'openImported'>} opening */
  #open(opening) {
    if (this.#closed) return;
    /** @param {Revision} revision */
    const openImported = (revision) => {
      if (this.#closed) return;
      this.#editor?.close();
      showScreen('waiting');
      this.#open({ ...opening, id: newDraftId(), revision });
      this.#editor?.save();
    };
    this.#editor = new Editor({ ...opening, openImported });
  }
}

/** @type {(mode: string | null, id: string | null) => Promise<{ id: string, revision: Revision }>} */
async function startingPoint(mode, id) {
  if (mode)
    return {
      id: newDraftId(),
      revision: { source: (await fetchMode(mode)).source, file: null, stale: 'file' },
    };
  const saved = savedDrafts().find((draft) => !id || draft.id === id);
  return saved ?? { id: id || newDraftId(), revision: blankRevision() };
}
