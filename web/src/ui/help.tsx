// "How to play". Its pictures come from the court's own drawing code, so they cannot differ from it.

import type { ComponentChildren } from 'preact';
import type { BallTraits, CellKind, PickupKind } from '../../types/wire';
import { drawBall, drawServe } from '../draw/balls.js';
import { BOTTOM, Camera } from '../draw/camera.js';
import { contextOf } from '../draw/canvas.js';
import { drawExits, drawTile } from '../draw/floor.js';
import { Palette } from '../draw/palette.js';
import { drawPickup } from '../draw/pickups.js';
import { drawPaddle, drawWall } from '../draw/walls.js';
import { SMASHED } from '../net/smash.js';
import { playerAtRest } from '../net/view.js';
import { Canvas } from './canvas.js';
import { Dialog } from './dialog.js';
import './help.css';

const SIDE = 144;
const PLAYER = playerAtRest(50, 84);
const colour = new Palette({}).of(BOTTOM);

type Picture = (ctx: CanvasRenderingContext2D) => void;

function camera(corner = 0) {
  const arena = { size: 100, unit: 1, cell: 100, cells: 1, paddle_depth: 26, corner };
  return Object.assign(new Camera(arena, BOTTOM, SIDE), { dot: 1.6, wall: 14, reach: 54, scale: 1.08 });
}

function ball(traits: Partial<BallTraits>, radius = 26, x = SIDE / 2, y = SIDE / 2, owner = BOTTOM): Picture {
  return (ctx) => drawBall(ctx, { x, y, radius, heading: -0.8, owner, colour, traits }, 2.4, 0);
}

function paddle(phase: string): Picture {
  return (ctx) =>
    drawPaddle(ctx, camera(), BOTTOM, PLAYER, { colour, swing: { phase, share: 0.5 }, reach: 14 });
}

function pickup(kind: PickupKind): Picture {
  return (ctx) => drawPickup(ctx, kind, SIDE / 2, SIDE / 2, 44, 0);
}

function tile(life: number, kind: CellKind): Picture {
  return (ctx) => drawTile(ctx, [24, 24, 96, 96], life, kind);
}

const serve: Picture = (ctx) => drawServe(ctx, { x: 38, y: 106, heading: -0.8, colour, secondsLeft: 0.7 }, 1);
const goal: Picture = (ctx) => drawWall(ctx, camera(14), BOTTOM, PLAYER, colour);
const exit: Picture = (ctx) => drawExits(ctx, camera(), [{ cell: 0, label: '' }], 0.2);

const SMASH = (
  <>
    Swing as the ball lands, and it flies through bricks.{' '}
    <span class="for-keys">
      Press <kbd>Space</kbd>, click, or press a gamepad’s bottom button.
    </span>
    <span class="for-touch">Flick up, tap with a second finger, or press Smash.</span>
  </>
);

type Entry = [name: string, text: ComponentChildren, ...pictures: Picture[]];

const TOPICS: Record<string, Entry[]> = {
  Playing: [
    [
      'Save',
      'A ball that you hit is yours. The paddle’s ends send it wide.',
      paddle('ready'),
      ball({}, 16, 84, 70),
    ],
    ['Smash', SMASH, paddle('swinging'), ball({ phasing_until: SMASHED }, 13, 108, 34)],
    [
      'Recovery',
      'After every swing, hit or not, you are slow until your colour is back.',
      paddle('recovering'),
    ],
    ['Serve', 'A new ball waits, and shows where it will go.', serve, ball({}, 15, 38, 106)],
  ],
  Scoring: [
    [
      'Goal',
      'Send your ball to the coloured part of a rival’s wall, and keep every ball off yours.',
      goal,
      ball({}, 16, 76, 96),
    ],
    [
      'Brick',
      'The number is its lives. In duel and doubles only goals score; elsewhere bricks do too.',
      tile(5, { role: 'brick' }),
    ],
    [
      'Allies',
      'They share a colour and a score, and cannot score on each other.',
      ball({}, 26, 44, 94),
      ball({}, 26, 100, 50, 0),
    ],
  ],
  'Pickups fall to whoever broke the brick': [
    ['Wide paddle', 'Catch it for a longer paddle.', pickup('wide')],
    ['Shield', 'Catch it to absorb one miss.', pickup('shield')],
    ['Extra ball', 'Catch it to serve another ball.', pickup('extra_ball')],
    ['Narrow paddle', 'Dodge it, or your paddle shrinks.', pickup('narrow')],
  ],
  'In modes without pickups, power-ups come at once': [
    ['Heavy ball', 'It grows, so it hits more.', ball({ mass: 3 }, 42)],
    ['Fast ball', 'It speeds up.', ball({ fast: true }, 24, 96, 46)],
    [
      'Phasing ball',
      'It cuts through bricks for 3 seconds, and scores no goals.',
      ball({ phasing_until: 0 }),
    ],
  ],
  'In team modes': [
    ['Key', 'Break them to meet a target.', tile(1, { role: 'brick', label: 'key' })],
    ['Gate', 'Solid until its target is met.', tile(1, { role: 'gate' })],
    ['Exit', 'A ball here takes everyone to another level.', exit],
  ],
};

const Item = ({ entry: [name, text, ...pictures] }: { entry: Entry }) => (
  <li>
    <Canvas
      pixels={SIDE}
      look={name}
      draw={(canvas) => pictures.forEach((draw) => draw(contextOf(canvas)))}
    />
    <b>{name}</b> {text}
  </li>
);

export const Help = ({ onClose }: { onClose: () => void }) => (
  <Dialog id="help" title="How to play" onClose={onClose}>
    <p>
      You guard the bottom wall. Move with <kbd>←</kbd> <kbd>→</kbd>, <kbd>A</kbd> <kbd>D</kbd>, the mouse, a
      finger or a gamepad. Not every mode has all that follows.
    </p>
    {Object.entries(TOPICS).map(([topic, entries]) => (
      <div key={topic}>
        <h3 class="caption">{topic}</h3>
        <ul>
          {entries.map((entry) => (
            <Item key={entry[0]} entry={entry} />
          ))}
        </ul>
      </div>
    ))}
  </Dialog>
);
