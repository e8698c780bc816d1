import { byId, make } from './dom.js';
import { notice } from './notices.js';

export { showAnnouncement, showNotice } from './notices.js';

const feedLine = make('li', { className: 'operator', dir: 'auto' });
notice.watchers.add(() => {
  feedLine.remove();
  if (!notice.value?.id || byId('match').hidden) return;
  feedLine.textContent = notice.value.text;
  byId('feed').prepend(feedLine);
  setTimeout(() => feedLine.remove(), 25_000);
});
