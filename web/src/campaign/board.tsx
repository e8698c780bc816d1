// What every screen of a journey shows of a board, its picture and its stars, and how it is fetched and opened.

import type { BoardSheet, Grid, JourneyMap, JourneyProgress, MapBoard } from '../../types/wire';
import { requestJson } from '../api.js';
import { contextOf } from '../draw/canvas.js';
import { drawTile } from '../draw/floor.js';
import { Palette } from '../draw/palette.js';
import { playerKey, storedKey } from '../identity.js';
import type { RoomRequest } from '../navigation.js';
import { createRoom } from '../rooms.js';
import { Canvas } from '../ui/canvas.js';
import './board.css';

/** In cells. A small drawing is not blown up past this. */
const SMALLEST_FRAME = 11;

const pathOf = (mode: string) => `modes/${encodeURIComponent(mode)}`;

export const fetchMap = (mode: string) => requestJson<JourneyMap>(`${pathOf(mode)}/boards`);

/** Someone who has no key yet is at the start. */
export async function fetchProgress(mode: string): Promise<JourneyProgress> {
  const key = storedKey();
  return key ? requestJson(`${pathOf(mode)}/stars`, { key }) : { reached: 1, stars: [] };
}

/** Opens a private room for this board. With `ready` its lobby is skipped. */
export async function openBoard(mode: string, board: number, ready: boolean): Promise<RoomRequest> {
  const { code, host_key } = await createRoom({ mode, board }, playerKey());
  return { room: code, host_key, ready };
}

export const boardTitle = ({ number, name }: BoardSheet) => `${number}. ${name}`;

export const countStars = (earned: boolean[] = []) => earned.filter(Boolean).length;

const Star = ({ isEarned }: { isEarned?: boolean }) => (
  <svg class={isEarned ? 'star earned' : 'star'} viewBox="0 0 24 24" aria-hidden="true">
    <path d="M12 2.5l2.9 6.2 6.7.8-5 4.7 1.3 6.7-5.9-3.3-5.9 3.3 1.3-6.7-5-4.7 6.7-.8z" />
  </svg>
);

interface StarsProps {
  board: BoardSheet;
  earned?: boolean[];
}

export const Stars = ({ board: { stars }, earned }: StarsProps) => (
  <span class="stars" role="img" aria-label={`${countStars(earned)} of ${stars.length} stars`}>
    {stars.map((_, star) => (
      <Star key={star} isEarned={earned?.[star]} />
    ))}
  </span>
);

/** What earns each star. `kept` are those from earlier matches. */
export const Feats = ({ board, earned, kept }: StarsProps & { kept?: boolean[] }) => (
  <ul class="feats" aria-label="Stars">
    {board.stars.map((feat, star) => (
      <li key={star}>
        <Star isEarned={earned?.[star]} />
        <span dir="auto">
          {feat}
          {earned?.[star] ? (
            <span class="unseen">: earned</span>
          ) : (
            kept?.[star] && <small> · earned before</small>
          )}
        </span>
      </li>
    ))}
  </ul>
);

/** The square of cells that holds the drawing with a margin: its left, its top and its side. */
function frameOf({ life }: Grid, cells: number) {
  const drawn = life.flatMap((hits, cell) => (hits ? cell : []));
  const spans = [drawn.map((cell) => cell % cells), drawn.map((cell) => Math.floor(cell / cells))].map(
    (places) => [Math.min(...places), Math.max(...places) + 1],
  );
  const side = Math.max(SMALLEST_FRAME, ...spans.map(([from, to]) => to - from + 2));
  return [...spans.map(([from, to]) => (from + to - side) / 2), side];
}

/** Plain bricks have one of the seats' colours, and are darker for more hits. The rest look as they do in play. */
function drawBoard(canvas: HTMLCanvasElement, { number, grid, kinds }: MapBoard, cells: number) {
  if (!grid) return;
  const [ctx, [left, top, side]] = [contextOf(canvas), frameOf(grid, cells)];
  const size = canvas.width / side;
  grid.life.forEach((life, cell) => {
    if (!life) return;
    const kind = kinds[grid.kind[cell]];
    const [x, y] = [((cell % cells) - left) * size, (Math.floor(cell / cells) - top) * size];
    if (kind.role !== 'brick' || kind.label) return drawTile(ctx, [x, y, size, size], life, kind);
    ctx.beginPath();
    ctx.roundRect(x + size * 0.04, y + size * 0.04, size * 0.92, size * 0.92, size * 0.15);
    for (const colour of [
      new Palette({}).of((number - 1) % 4),
      `rgb(0 0 0 / ${Math.min(life - 1, 3) * 0.22})`,
    ]) {
      ctx.fillStyle = colour;
      ctx.fill();
    }
  });
}

/** A generated board is left blank. */
export const BoardPicture = ({
  map,
  board,
  pixels,
}: {
  map: JourneyMap;
  board: MapBoard;
  pixels: number;
}) => (
  <span class="board-picture">
    <Canvas
      pixels={pixels}
      look={[map.title, board.number]}
      draw={(canvas) => drawBoard(canvas, board, map.arena.cells)}
      aria-hidden="true"
    />
  </span>
);
