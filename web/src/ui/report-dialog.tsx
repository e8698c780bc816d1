import { useState } from 'preact/hooks';
import { request } from '../api.js';
import { playerKey } from '../identity.js';
import { FormDialog, TextField } from './form-dialog.js';
import { Choice, Choices } from './dialog.js';
import type { Values } from './requests.js';

const MOST_NOTE_CHARACTERS = 200;

export interface ReportSubject {
  /** The name, as the page shows it. */
  label: string;
  target: { player: string } | { room: string; person: number } | { mode: string };
}

export function ReportDialog(props: { title: string; subjects: ReportSubject[]; onClose: () => void }) {
  // The list stays as it was when the dialog opened, so that the choice cannot slip to someone else.
  const [listed] = useState(props.subjects);
  async function send({ subject, note }: Values) {
    const key = playerKey();
    if (!key) throw new Error('To report, allow this page to store site data.');
    await request('reports', { method: 'POST', key, body: { ...listed[Number(subject)].target, note } });
    return 'Reported. Thank you.';
  }
  return (
    <FormDialog
      title={props.title}
      text="Whoever runs this server will see your report. No player will."
      confirm="Send the report"
      send={send}
      onClose={props.onClose}
    >
      <Choices legend="What to report">
        {listed.map((subject, index) => (
          <Choice key={index} name="subject" value={index} required defaultChecked={listed.length === 1}>
            {subject.label}
          </Choice>
        ))}
      </Choices>
      <TextField
        label="What is wrong with it"
        name="note"
        maxLength={MOST_NOTE_CHARACTERS}
        placeholder="Optional"
      />
    </FormDialog>
  );
}
