// The board that is painted on, and its tools.

import type { TargetedPointerEvent } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Cell, Finding } from '../../types/editor';
import { WALL_SHARE } from '../draw/camera.js';
import { Choice } from '../ui/dialog.js';
import { Icon } from '../ui/labels.js';
import { type Bench, shortcutOf } from './bench.js';
import {
  type Symmetry,
  fits,
  gridOf,
  isUnpainted,
  legendOf,
  levelName,
  levelsOf,
  lineBetween,
  originOf,
  tileOf,
  tileOfEntry,
} from './levels.js';
import { levelOfFinding } from './painting.js';
import { LevelPicture, TilePicture } from './picture.js';
import { isEqual } from './values.js';
import './board.css';

const PIXELS = { most: 2000, strip: 180 };
const RIGHT_BUTTON = 2;
const STEPS: Record<string, Cell> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
  Home: [-Infinity, 0],
  End: [Infinity, 0],
  PageUp: [0, -Infinity],
  PageDown: [0, Infinity],
};
const KEYS_HELP =
  'Arrows move, and with Shift draw. Space paints, and Delete or a right click erases. 1 to 9, W, K, G, X, J and O paint with that brush.';
const ERASER = 'M9 20h11M9 20l-5-5L14 5l7 7-8 8M8.5 10.5l7 7';
const SYMMETRIES: [Symmetry, string, string][] = [
  ['none', 'Free', 'M4 17c5-14 6 6 16-10'],
  ['mirror', 'Mirror', 'M12 3v18M8 8l-5 8h5zM16 8l5 8h-5z'],
  ['four', 'Four-way', 'M12 3v18M3 12h18M6 6h.1M18 6h.1M6 18h.1M18 18h.1'],
  ['eight', 'Eight-way', 'M12 3v18M3 12h18M5.5 5.5l13 13M18.5 5.5l-13 13'],
];

type Props = { bench: Bench };

export function focusCell([x, y]: Cell) {
  document.querySelector<HTMLElement>(`#cells > :nth-child(${y + 1}) > :nth-child(${x + 1})`)?.focus();
}

/** One level's picture, under a grid of elements that take the focus, show faults and are read aloud. */
export function Board({ bench }: Props) {
  const { subject } = bench;
  const { side, arena } = subject.measures;
  const [pixels, setPixels] = useState(0);
  const square = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const resizing = new ResizeObserver(([{ contentRect }]) =>
      setPixels(Math.min(Math.round(contentRect.width * devicePixelRatio), PIXELS.most)),
    );
    resizing.observe(square.current!);
    return () => resizing.disconnect();
  }, []);
  return (
    <div id="stage">
      <div id="board" style={{ '--share': (side / arena.cells) * (1 - 2 * WALL_SHARE) }}>
        <div class="arena" ref={square}>
          <LevelPicture subject={subject} pixels={pixels} aria-hidden />
          <Cells key={side} bench={bench} />
        </div>
      </div>
      <Notice bench={bench} />
    </div>
  );
}

/** Turns the mouse, a finger and the keyboard into strokes. */
function Cells({ bench }: Props) {
  const { draft, subject } = bench;
  const { file, level } = subject;
  const { side } = subject.measures;
  const [cursor, setCursor] = useState<Cell>([0, 0]);
  const [pointed, setPointed] = useState<Cell | null>(null);
  const stroke = useRef<{ last: Cell; erase: boolean } | null>(null);
  /** The keyboard's stroke, which lasts while Shift is held. */
  const line = useRef({});

  const nearest = (cell: number[]) => cell.map((at) => Math.min(side - 1, Math.max(0, at))) as Cell;
  function cellAt({ clientX, clientY, currentTarget }: TargetedPointerEvent<HTMLElement>) {
    const { left, top, width } = currentTarget.getBoundingClientRect();
    return nearest([clientX - left, clientY - top].map((offset) => Math.floor((offset / width) * side)));
  }
  function extend(cell: Cell) {
    setPointed((before) => (isEqual(before, cell) ? before : cell));
    if (!stroke.current) return;
    bench.paint(lineBetween(stroke.current.last, cell), stroke.current, stroke.current.erase);
    stroke.current.last = cell;
  }
  function end() {
    stroke.current = null;
    setPointed(null);
  }
  function cancel() {
    if (stroke.current) draft.cancel(stroke.current);
    end();
  }
  function begin(event: TargetedPointerEvent<HTMLElement>) {
    // A second finger means to zoom or scroll, so what the first has painted is taken back.
    if (!event.isPrimary) return cancel();
    if (event.button && event.button !== RIGHT_BUTTON) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    stroke.current = { last: cellAt(event), erase: event.button === RIGHT_BUTTON };
    extend(stroke.current.last);
  }
  function press(event: KeyboardEvent) {
    const { key, shiftKey, ctrlKey, metaKey, altKey } = event;
    if (ctrlKey || metaKey || altKey) return;
    const step = STEPS[key];
    if (!step || !shiftKey) line.current = {};
    if (step) {
      const to = nearest([cursor[0] + step[0], cursor[1] + step[1]]);
      if (shiftKey) bench.paint(lineBetween(cursor, to), line.current);
      focusCell(to);
    } else if (key === 'Delete' || key === 'Backspace') bench.paint([cursor], {}, true);
    else if (key === ' ' || key === 'Enter' || bench.chooseByKey(shortcutOf(event)))
      bench.paint([cursor], {});
    else return;
    event.preventDefault();
  }

  const [map, legend] = [levelsOf(file)[level].map ?? [], legendOf(file, level)];
  const [left, top] = originOf(map, side);
  const byCell = (findings: Finding[]) =>
    new Map(
      findings.flatMap(({ cells, message }) =>
        cells.map((cell) => [`${cell.level} ${cell.column - 1 + left},${cell.row - 1 + top}`, message]),
      ),
    );
  const [faults, warnings] = [byCell(draft.faults), byCell(draft.warnings)];
  // What a press would paint is marked. So are the row and column of the first, which a finger covers.
  const aimed = pointed ? bench.imagesOf(pointed).map(String) : [];

  function gridCell(symbol: string, cell: Cell) {
    const key = `${level} ${cell}`;
    const [isFault, message] = [faults.has(key), faults.get(key) ?? warnings.get(key)];
    const label = `Row ${cell[1] + 1}, column ${cell[0] + 1}: ${tileOf(legend, symbol)?.text ?? 'empty'}`;
    const aim = aimed.indexOf(String(cell));
    return (
      <div
        key={cell[0]}
        role="gridcell"
        class={aim < 0 ? undefined : aim ? 'aimed' : 'aimed pointed'}
        tabIndex={isEqual(cell, cursor) ? 0 : -1}
        aria-label={message ? `${label}. ${isFault ? 'Fault' : 'Warning'}: ${message}` : label}
        title={message}
        data-finding={message && (isFault ? 'fault' : 'warning')}
        onFocus={() => setCursor(cell)}
        // A screen reader or voice control clicks without a pointer.
        onClick={({ detail }) => detail || bench.paint([cell], {})}
      />
    );
  }
  return (
    <div
      id="cells"
      role="grid"
      aria-label="Board"
      aria-describedby="board-keys"
      onPointerDown={begin}
      onPointerMove={(event) => event.isPrimary && extend(cellAt(event))}
      onPointerUp={end}
      onPointerLeave={end}
      onPointerCancel={cancel}
      onContextMenu={(event) => event.preventDefault()}
      onKeyDown={press}
    >
      {gridOf(map, side).map((row, y) => (
        <div key={y} role="row">
          {row.map((symbol, x) => gridCell(symbol, [x, y]))}
        </div>
      ))}
    </div>
  );
}

/** What is said over a board that is empty, or cannot be painted on. */
function Notice({ bench }: Props) {
  const { draft, subject } = bench;
  const [{ map }, { side }] = [levelsOf(subject.file)[subject.level], subject.measures];
  const isTooLarge = !!draft.file && !!map && !fits(map, side);
  let text;
  if (draft.revision.stale === 'file') text = 'Waiting for the server to read the TOML…';
  else if (!draft.file) text = 'The TOML cannot be read. Mend it, or undo.';
  else if (isTooLarge) text = `This arena has room for ${side} by ${side} cells, and the map is larger.`;
  else if (!map) text = 'This board is new for each match. Paint to draw your own.';
  else if (isUnpainted({ map })) text = 'Drag to paint';
  else return null;
  return (
    <div id="board-notice">
      <p>{text}</p>
      {isTooLarge && <button onClick={() => bench.crop()}>Crop it</button>}
    </div>
  );
}

export function Tools({ bench }: Props) {
  const { tool, subject } = bench;
  return (
    <div id="board-tools">
      <div id="toolbox" class="stack">
        <div id="brushes" class="choices" role="radiogroup" aria-label="Brush">
          {bench.tools.map(({ name, key, entry }) => (
            <Choice
              key={name}
              name="brush"
              title={key ? `${name} (${key.toUpperCase()})` : name}
              aria-label={name}
              checked={name === tool.name}
              onChange={() => bench.choose({ tool: name })}
            >
              {entry ? <TilePicture tile={tileOfEntry(entry)} /> : <Icon path={ERASER} />}
              <span aria-hidden="true">{name.split(' ')[key ? 0 : 1]}</span>
            </Choice>
          ))}
        </div>
        <p id="brush-hint" class="row wrap">
          <span>{`${tool.name}: ${tool.hint}`}</span>
          {'to' in tool.brush && (
            <select
              aria-label="Where the exit leads"
              value={bench.destination}
              onChange={({ currentTarget }) => bench.choose({ destination: Number(currentTarget.value) })}
            >
              {bench.places.map(
                (name, index) =>
                  index !== subject.level && (
                    <option key={index} value={index}>
                      {name}
                    </option>
                  ),
              )}
            </select>
          )}
        </p>
        <div id="symmetry" class="choices" role="radiogroup" aria-label="Symmetry">
          {SYMMETRIES.map(([symmetry, name, path]) => (
            <Choice
              key={symmetry}
              name="symmetry"
              value={symmetry}
              checked={symmetry === bench.symmetry}
              onChange={() => bench.choose({ symmetry })}
            >
              <Icon path={path} />
              {name}
            </Choice>
          ))}
        </div>
      </div>
      <Levels bench={bench} />
      <small id="board-keys">{KEYS_HELP}</small>
    </div>
  );
}

/** A small picture of each level, to choose the one that is shown. A level is known by its place. */
function Levels({ bench }: Props) {
  const { subject } = bench;
  const levels = levelsOf(subject.file);
  const faulty = levels.length > 1 ? bench.draft.faults.map(levelOfFinding) : [];
  return (
    <div id="levels" class="wrap" role="group" aria-label="Levels">
      {levels.map((_, level) => {
        const [name, isFaulty] = [levelName(subject.file, level), faulty.includes(level)];
        return (
          <button
            key={level}
            id={`level-${level}`}
            title={name}
            aria-label={`Level ${level + 1}: ${name}${isFaulty ? ', has a fault' : ''}`}
            aria-pressed={level === subject.level}
            onClick={() => bench.choose({ level })}
          >
            <LevelPicture subject={{ ...subject, level }} pixels={PIXELS.strip} />
            <b class={isFaulty ? 'fault' : undefined}>{`${level + 1}${isFaulty ? '!' : ''}`}</b>
          </button>
        );
      })}
      {levels.length < bench.mostLevels && (
        <button id="add-level" aria-label="Add a level" title="Add a level" onClick={() => bench.addLevel()}>
          <Icon path="M12 5v14M5 12h14" />
        </button>
      )}
    </div>
  );
}
