/** @import { RoomView } from '../../../types/client' */
/** @import { ReportSubject } from '../report.js' */

import { byId, setVisible } from '../dom.js';
import { reportButton } from '../report-button.js';

/** @type {ReportSubject[]} */
let others = [];
const button = reportButton('Report a name', () => others);
byId('rename').after(button);

/**
 * Offers to report the name of anyone else in the room.
 * @param {RoomView} view
 */
export function offerReport({ people, self, welcome: { room } }) {
  others = people.flatMap(({ id, name, label, bot }) =>
    id == null || id === self?.id || bot || !name ? [] : { label, target: { room, person: id } },
  );
  setVisible(button, others.length);
}
