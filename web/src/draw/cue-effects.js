/** @import { Cue, MatchSetup, Scene } from '../../types/client' */
/** @import { Camera } from './camera.js' */
/** @import { Effects } from './effects.js' */
/** @import { EventPositions } from './event-positions.js' */
/** @import { Palette } from './palette.js' */

import { powerUpName, signed } from '../format.js';
import { swingAt } from '../net/smash.js';
import { INK, QUEST, STONE, WHITE } from './palette.js';
import { brickColour } from './tiles.js';

/**
 * Starts the effects that show a cue.
 * @param {Effects} effects
 * @param {Cue} cue
 * @param {{ setup: MatchSetup, scene: Scene, camera: Camera, palette: Palette, positions: EventPositions }} frame
 */
export function addEffects(effects, cue, { setup, scene, camera, palette, positions }) {
  const ball = 'id' in cue ? scene.balls.find(({ id }) => id === cue.id) : null;
  const colour = palette.of('seat' in cue ? cue.seat : ball?.owner);
  switch (cue.type) {
    case 'hit':
      if (cue.life) effects.flashCell(camera, cue.cell);
      effects.shatter(camera, camera.cellCentre(cue.cell), brickColour(cue.life || 5), cue.life ? 2 : 7);
      if (!cue.life) effects.shatter(camera, camera.cellCentre(cue.cell), colour, 5);
      break;
    case 'cell':
      if (cue.life) effects.flashCell(camera, cue.cell);
      else effects.shatter(camera, camera.cellCentre(cue.cell), STONE, 6);
      break;
    case 'bounce': {
      const { seat, surface } = cue;
      const at = positions.bounce(cue, scene, camera);
      if (!at) break;
      effects.ring(camera, at, surface === 'paddle' ? colour : INK, surface === 'wall' ? 20 : 44);
      if (surface === 'shield') effects.label(camera, at, 'Shielded', 20, colour, seat);
      if (surface === 'goal') {
        effects.flashWall(camera, seat, colour, 110);
        effects.shatter(camera, at, colour, 12);
        const { phase } = swingAt(setup.rules, scene.extras.swings[seat], cue.tick);
        if (seat === setup.seat && phase === 'recovering')
          effects.label(camera, positions.paddle(seat, 0.21, scene, camera), 'Slow after a swing', 20);
      }
      break;
    }
    case 'score': {
      const [at, background] = [positions.score(cue, scene, camera), cue.seat == null ? WHITE : colour];
      if (cue.points) effects.label(camera, at, signed(cue.points), 22, background, cue.seat);
      break;
    }
    case 'power_up': {
      const [x, y] = camera.cellCentre(cue.cell);
      effects.ring(camera, [x, y], colour, 80);
      effects.label(camera, [x, y + camera.dot * 32], powerUpName(cue.kind), 18);
      break;
    }
    case 'smash': {
      if (!ball) break;
      const at = camera.place(ball.course.x, ball.course.y);
      effects.ring(camera, at, colour, 120);
      effects.ring(camera, at, INK, 70);
      effects.shatter(camera, at, colour, 10);
      break;
    }
    case 'catch': {
      const tint = cue.kind === 'narrow' ? INK : QUEST;
      effects.ring(camera, positions.paddle(cue.seat, 0.03, scene, camera), tint, 90);
      effects.label(camera, positions.paddle(cue.seat, 0.12, scene, camera), powerUpName(cue.kind), 20, tint);
      break;
    }
    case 'level':
      for (let seat = 0; seat < 4; seat++) effects.flashWall(camera, seat, QUEST, 450);
      break;
  }
}
