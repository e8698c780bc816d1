// Pictures of levels and tiles, drawn as the game draws them.

import type { Tile } from '../../types/editor';
import { BrickMarks } from '../draw/brick-marks.js';
import { BOTTOM, Camera } from '../draw/camera.js';
import { contextOf } from '../draw/canvas.js';
import { Floor, drawExits, drawTile } from '../draw/floor.js';
import { Palette } from '../draw/palette.js';
import { drawPaddle, drawWall } from '../draw/walls.js';
import { playerAtRest } from '../net/view.js';
import { sidesOf } from '../sides.js';
import { Canvas, type CanvasProps } from '../ui/canvas.js';
import { Loaded, useData } from '../ui/requests.js';
import { type Subject, gridOf, legendOf, levelName, levelsOf, measure, tileOf } from './levels.js';
import { checkText, fetchSchema } from './requests.js';

const PIXELS = { tile: 96, firstLevel: 1000, otherLevels: 300 };

interface LevelProps extends CanvasProps {
  subject: Subject;
  pixels: number;
  /** How often a ball was in each cell of the arena. */
  heat?: number[];
}

/** The whole court, with the paddles at rest. */
export function LevelPicture({ subject, heat, ...props }: LevelProps) {
  const { file, level, measures } = subject;
  const look = [levelsOf(file)[level], file.legend, file.sides, measures, heat];
  return <Canvas {...props} look={look} draw={(canvas) => drawLevel(canvas, subject, heat)} />;
}

export function TilePicture({ tile }: { tile: Tile }) {
  function draw(canvas: HTMLCanvasElement) {
    const ctx = contextOf(canvas);
    drawTile(ctx, [0, 0, PIXELS.tile, PIXELS.tile], tile.life, tile);
    const arena = { cells: 1, cell: 1, size: 1, unit: 1, paddle_depth: 0 };
    if (tile.role === 'exit')
      drawExits(ctx, new Camera(arena, BOTTOM, PIXELS.tile), [{ cell: 0, label: '' }], 0);
  }
  return <Canvas pixels={PIXELS.tile} look={tile} draw={draw} />;
}

/** Each level of a mode's text. The first is drawn large. */
export function ModePictures({ source }: { source: string }) {
  const read = useData(() => Promise.all([fetchSchema(), checkText(source)]), [source]);
  return (
    <Loaded data={read}>
      {([schema, { file }]) =>
        file &&
        levelsOf(file).map((_, level) => (
          <LevelPicture
            key={level}
            subject={{ file, level, measures: measure(schema, file) }}
            pixels={level ? PIXELS.otherLevels : PIXELS.firstLevel}
            role="img"
            aria-label={levelName(file, level)}
            title={levelName(file, level)}
          />
        ))
      }
    </Loaded>
  );
}

function drawLevel(canvas: HTMLCanvasElement, { file, level, measures }: Subject, heat: number[] = []) {
  const { arena, margin, side, paddleLength } = measures;
  const [ctx, camera, floor] = [
    contextOf(canvas),
    new Camera(arena, BOTTOM, canvas.width),
    new Floor(canvas),
  ];
  const legend = legendOf(file, level);
  const kinds: Tile[] = [];
  const grid = { life: Array(arena.cells ** 2).fill(0), kind: Array(arena.cells ** 2).fill(-1) };
  gridOf(levelsOf(file)[level].map ?? [], side).forEach((row, y) =>
    row.forEach((symbol, x) => {
      const [tile, cell] = [tileOf(legend, symbol), (y + margin) * arena.cells + x + margin];
      if (tile) [grid.life[cell], grid.kind[cell]] = [tile.life, kinds.push(tile) - 1];
    }),
  );
  // A draft with faults may have anything here.
  const sided = Array.isArray(file.sides) && file.sides.every(Array.isArray) ? file : {};
  const palette = new Palette(sided);
  floor.draw(camera, grid, kinds, new BrickMarks(arena.cells), palette);
  drawExits(ctx, camera, floor.exits, 0);
  const player = playerAtRest(arena.size / 2, paddleLength);
  for (const seat of [0, 1, 2, 3]) {
    const inPlay = sidesOf(sided).flat().includes(seat);
    drawWall(ctx, camera, seat, inPlay ? player : null, palette.of(seat));
    if (inPlay) drawPaddle(ctx, camera, seat, player, { colour: palette.of(seat) });
  }
  const most = Math.max(1, ...heat);
  heat.forEach((count, cell) => {
    const [share, [left, top, width, height]] = [count / most, camera.cellBox(cell)];
    ctx.fillStyle = `hsl(${48 - 44 * share} 100% 52% / ${0.85 * share ** 1.3})`;
    ctx.fillRect(left, top, width, height);
  });
}
