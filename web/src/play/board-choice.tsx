// The host's choice of a board, for a room that is open already.

import type { RoomProps } from './actions.js';
import { Dialog, OpenButton } from '../ui/dialog.js';
import { boardTitle, fetchMap, fetchProgress } from '../campaign/board.js';

/** Every board can be asked for, since only the server knows how far the others in the room have come. */
export function ChooseBoard({
  visit,
  view: { welcome, room, hosting, gathering },
}: Pick<RoomProps, 'visit' | 'view'>) {
  if (!hosting || !gathering) return null;
  const mode = room.mode ?? '';
  // The room has reached its own board, and the next once that is won.
  const ofRoom = (welcome.rules.journey?.number ?? 1) + Number(!!visit.session.result?.won);
  return (
    <OpenButton
      load={() => Promise.all([fetchMap(mode), fetchProgress(mode)])}
      dialog={([{ boards }, { reached }], close) => (
        <Dialog title="Choose a board" onClose={close}>
          <p>A board that is locked for you opens if a friend in this room has reached it.</p>
          <div class="board-list">
            {boards.map((board) => (
              <button
                key={board.number}
                onClick={() => {
                  visit.send({ type: 'set_board', board: board.number });
                  close();
                }}
              >
                <span dir="auto">{boardTitle(board)}</span>
                {board.number > Math.max(reached, ofRoom) && <small>Locked for you</small>}
              </button>
            ))}
          </div>
        </Dialog>
      )}
    >
      Choose a board
    </OpenButton>
  );
}
