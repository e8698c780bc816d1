// The dialog that reports a name or a shared mode to the server's operator. It is fetched on first use.

import { request } from '../api.js';
import { playerKey } from '../identity.js';
import { choiceField, openFormDialog, textField } from './form-dialog.js';

const MOST_NOTE_CHARACTERS = 200;

/**
 * @typedef {object} ReportSubject
 * @property {string} label The name, as the page shows it.
 * @property {{ player: string } | { room: string, person: number } | { mode: string }} target
 */

/**
 * @param {string} title
 * @param {ReportSubject[]} subjects The player chooses one.
 */
export function openReport(title, subjects) {
  const choice = choiceField(
    'What to report',
    subjects.map(({ label }, index) => [
      label,
      {
        type: 'radio',
        name: 'subject',
        value: String(index),
        required: true,
        checked: subjects.length === 1,
      },
    ]),
  );
  const why = textField('What is wrong with it', {
    name: 'note',
    maxLength: MOST_NOTE_CHARACTERS,
    placeholder: 'Optional',
  });
  openFormDialog({
    title,
    text: 'Whoever runs this server will see your report. No player will.',
    fields: [choice, why],
    confirm: 'Send the report',
    async send({ subject, note }) {
      const key = playerKey();
      if (!key) throw new Error('To report, allow this page to store site data.');
      await request('reports', { method: 'POST', key, body: { ...subjects[Number(subject)].target, note } });
      return 'Reported. Thank you.';
    },
  });
}
