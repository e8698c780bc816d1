/** @import { Activity } from '../../types/client' */
/** @import { Child } from '../ui/dom.js' */

import { addPage } from '../ui/page.js';

const tabs = [
  ['?history', 'All matches'],
  ['?me', 'My matches'],
];

/**
 * Shows a screen of the records, under their shared navigation.
 * @type {(id: string, title: string, ...children: Child[]) => Activity}
 */
export const showPage = (id, title, ...children) => addPage({ id, title, tabs }, ...children);
