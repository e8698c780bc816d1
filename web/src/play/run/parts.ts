// What a match and its results fetch when the mode is a run.

export { drawPosterBoss } from './boss.js';
export { RunEnding } from './ending.js';
export { RunHud } from './hud.js';
