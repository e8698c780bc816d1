export { showAnnouncement, showNotice } from './notices.js';
