// What can be done to a person, wherever they are listed.

/** @import { Action } from './action.js' */

import { isolated } from '../format.js';
import { choiceField, textField } from '../ui/form-dialog.js';
import { spanField } from './action.js';
import { searchTerm } from './address.js';

/** @typedef {{ name: string, player?: string | null, address?: string | null }} Someone A guest has no `player`. */

const DAY = 86_400;
const BAN_SPANS = { '1 hour': 3600, '1 day': DAY, '7 days': 7 * DAY, '30 days': 30 * DAY, 'For good': null };
const RESET_SPANS = { '1 day': DAY, '30 days': 30 * DAY, '1 year': 365 * DAY };

/**
 * Without anyone to ban, it asks for an id or an address.
 * @type {(someone?: Someone) => Action}
 */
export function ban(someone) {
  return {
    verb: 'Ban',
    subject: someone ? isolated(someone.name) : '',
    text: 'They are disconnected at once, and refused until the ban ends or is lifted. A ban of an address keeps out everyone who shares it.',
    done: 'Banned',
    reasonIsShown: true,
    fields: () => [...(someone ? [knownTargets(someone)] : typedTargets()), spanField(BAN_SPANS)],
    route: ['POST', 'bans'],
    body({ player, address, seconds }) {
      if (!player && !address) throw new Error('A ban needs a player, an address, or both.');
      return {
        player: player ? searchTerm(player) : undefined,
        address: address || undefined,
        seconds: Number(seconds) || undefined,
      };
    },
  };
}

const typedTargets = () => [
  textField('Player id', { name: 'player', spellcheck: false }),
  textField('Address', { name: 'address', spellcheck: false }),
];

/** @param {Someone} someone */
function knownTargets({ player, address }) {
  /** @type {Parameters<typeof choiceField>[1]} */
  const targets = [];
  if (player)
    targets.push(['The player', { type: 'checkbox', name: 'player', value: player, checked: true }]);
  if (address)
    targets.push([
      `The address ${address}`,
      { type: 'checkbox', name: 'address', value: address, checked: !player },
    ]);
  return choiceField('Keep out', targets);
}

/** @type {(someone: Someone) => Action} */
export function resetName({ name, player }) {
  return {
    verb: 'Reset',
    subject: `the name ${isolated(name)}`,
    text: player
      ? 'They get a neutral name in rooms, contests, records and replays, whatever they type.'
      : 'Every guest of this name is called Guest.',
    done: 'The name is reset',
    final: true,
    fields: () => [spanField(RESET_SPANS)],
    route: ['POST', 'names'],
    body: ({ seconds }) => ({ ...(player ? { player } : { name }), seconds: Number(seconds) }),
  };
}
