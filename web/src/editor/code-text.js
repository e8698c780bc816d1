import { make } from '../ui/dom.js';

/**
 * A message of the server's or a description in the schema, with what stands between backticks set as code.
 * @param {string} text
 */
export const codeText = (text) =>
  text.split('`').map((part, index) => (index % 2 ? make('code', '', part) : part));
