/** @import { Notices } from '../../../types/wire' */
/** @import { Action } from '../action.js' */
/** @import { Page } from '../page.js' */

import { make, setText, setVisible } from '../../ui/dom.js';
import { textField } from '../../ui/form-dialog.js';
import { actionButton, spanField } from '../action.js';
import { note, pageHeader } from '../cells.js';
import { get } from '../client.js';
import { polled } from '../page.js';
import { formatSpan } from '../units.js';

const MOST_CHARACTERS = 280;
const SPANS = { '1 minute': 60, '10 minutes': 600, '1 hour': 3600, '1 day': 86_400 };

/** @type {Action} */
const ANNOUNCE = {
  verb: 'Announce',
  subject: '',
  text: 'Everyone sees it now, as does whoever arrives while it lasts. It replaces the one before. You can withdraw it, but people may have read it by then.',
  done: 'Announced',
  fields: () => [
    textField('Message', { name: 'text', required: true, maxLength: MOST_CHARACTERS }),
    spanField(SPANS),
  ],
  route: ['POST', 'announcement'],
  body: ({ text, seconds }) => ({ text, seconds: Number(seconds) }),
};
/** @type {Action} */
const WITHDRAW = {
  verb: 'Withdraw',
  subject: 'the announcement',
  text: 'It leaves every screen.',
  done: 'Withdrawn',
  route: ['DELETE', 'announcement'],
};

/** @returns {Page} */
export function announcementPage() {
  const [text, timeLeft] = [make('p', { className: 'lead', dir: 'auto' }, 'Loading…'), note()];
  const withdraw = Object.assign(actionButton(WITHDRAW), { hidden: true });
  const { problem, refresh, close } = polled({
    everyMs: 2000,
    /** @returns {Promise<Notices>} */
    fetch: () => get('notices'),
    show({ announcement }) {
      setText(text, announcement?.text ?? 'Nothing is announced.');
      setText(timeLeft, announcement ? `Shown for another ${formatSpan(announcement.seconds_left)}` : '');
      setVisible(withdraw, announcement);
    },
  });
  const children = [
    pageHeader('Announcement', actionButton(ANNOUNCE)),
    make('p', 'none', 'One message to everyone, on every node. It never covers a player’s court.'),
    problem,
    make('div', 'card row wrap', make('div', 'grow', text, timeLeft), withdraw),
  ];
  return { title: 'Announcement', children, refresh, close };
}
