// The host's choice of a board, for a room that is open already.

import type { RoomProps } from './actions.js';
import { Dialog, OpenButton } from '../ui/dialog.js';
import { boardTitle, fetchMap } from '../campaign/board.js';

/** It lists every board, since only the server knows how far the others in the room have come. */
export function ChooseBoard({
  visit,
  view: { room, hosting, gathering },
}: Pick<RoomProps, 'visit' | 'view'>) {
  if (!hosting || !gathering) return null;
  const mode = room.mode ?? '';
  return (
    <OpenButton
      load={() => fetchMap(mode)}
      dialog={({ boards }, close) => (
        <Dialog title="Choose a board" onClose={close}>
          <p>Any board that someone in this room has reached.</p>
          <div class="board-list">
            {boards.map((board) => (
              <button
                key={board.number}
                dir="auto"
                onClick={() => {
                  visit.send({ type: 'set_board', board: board.number });
                  close();
                }}
              >
                {boardTitle(board)}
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
