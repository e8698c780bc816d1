/** @import { ReportSubject } from './report.js' */

import { messageOf } from '../api.js';
import { make, toast } from './dom.js';

/** @type {(label: string, subjects: () => ReportSubject[]) => HTMLElement} */
export function reportButton(label, subjects) {
  const onclick = () =>
    import('./report.js').then(
      ({ openReport }) => document.querySelector('.form-dialog') ?? openReport(label, subjects()),
      (error) => toast(messageOf(error)),
    );
  return make('button', { className: 'link report', onclick }, label);
}
