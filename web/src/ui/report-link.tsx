import { OpenButton } from './dialog.js';
import type { ReportSubject } from './report-dialog.js';

/** Reports a name or a shared mode to the server's operator. The player chooses one of the subjects. */
export const ReportButton = ({ label, subjects }: { label: string; subjects: ReportSubject[] }) => (
  <OpenButton
    class="link report"
    hidden={!subjects.length}
    load={() => import('./report-dialog.js')}
    dialog={({ ReportDialog }, close) => <ReportDialog title={label} subjects={subjects} onClose={close} />}
  >
    {label}
  </OpenButton>
);
