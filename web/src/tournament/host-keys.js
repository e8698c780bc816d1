// The tournaments that this browser organises. They are in local storage, so closing the tab loses none.

import { loadItem, saveItem } from '../storage.js';

const ITEM = 'tournaments.1';
const MOST_KEPT = 20;

/** @typedef {{ code: string, hostKey: string, title: string }} Organised */

/** Also kept here, so that it lasts as long as the page where the browser stores nothing. @type {Organised[]} */
let latest = [];

/**
 * The newest first.
 * @returns {Organised[]}
 */
export const organised = () => JSON.parse(loadItem(ITEM) ?? 'null') ?? latest;

/** @param {string} code */
export const hostKeyOf = (code) => organised().find((each) => each.code === code)?.hostKey;

/** @param {Organised} tournament */
export function keepHostKey(tournament) {
  save([tournament, ...organised()].slice(0, MOST_KEPT));
}

/** @param {string} code */
export function forgetHostKey(code) {
  save(organised().filter((each) => each.code !== code));
}

/** @param {Organised[]} tournaments */
function save(tournaments) {
  latest = tournaments;
  saveItem(ITEM, JSON.stringify(latest));
}
