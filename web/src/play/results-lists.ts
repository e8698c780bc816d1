// What the results fetch for a room that plays on.

export { BotLevel } from './bot-level.js';
export { LineUp, QueueChips, Tally } from './people.js';
