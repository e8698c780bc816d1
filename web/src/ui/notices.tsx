// What the page says outside any screen: toasts, speech for screen readers, and the operator's announcements.

import { type ComponentChildren, createPortal } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Announcement } from '../../types/wire';
import { loadItem, saveItem } from '../storage.js';
import { Store, useInterval, useModel, useStore } from './hooks.js';
import { CROSS, Icon } from './labels.js';

const TOAST_MS = 3500;
/** How often a toast looks at what is under it, since the screen may change or scroll. */
const DODGE_MS = 250;
/** The pixels that a toast keeps clear above and below it. */
const GAP = 4;

const toasted = new Store<{ text: string } | null>(null);
const spoken = new Store('');
/** An announcement has an `id`. */
export const notice = new Store<{ text: string; id?: string } | null>(null);

/** Shows a short message for a few seconds. */
export function toast(text: string) {
  const note = (toasted.value = { text });
  setTimeout(() => toasted.value === note && (toasted.value = null), TOAST_MS);
}

/** Says something to a screen reader. */
export function speak(text: string) {
  spoken.value = text;
}

/** Shows the text above the page until it is dismissed or replaced. An empty one hides the bar. */
export function showNotice(text: string) {
  notice.value = text ? { text } : null;
  if (text) speak(text);
}

/** It may be told of one announcement many times, and shows it once. One without a text withdraws the last. */
export function showAnnouncement(announcement: Announcement | null | undefined) {
  if (!announcement?.text) return void (notice.value?.id && showNotice(''));
  const { text, seconds_left } = announcement;
  const id = String(announcement.id);
  if (id === notice.value?.id || id === loadItem('dismissed', 'sessionStorage')) return;
  const shown = (notice.value = { text, id });
  speak(text);
  setTimeout(() => notice.value === shown && showNotice(''), seconds_left * 1000);
}

export function NoticeBar() {
  const shown = useStore(notice);
  if (!shown) return null;
  const dismiss = () => {
    if (shown.id) saveItem('dismissed', shown.id, 'sessionStorage');
    showNotice('');
  };
  return (
    <aside id="operator-notice" class="row" aria-label="Announcement">
      <p id="operator-text" class="grow" dir="auto">
        {shown.text}
      </p>
      <button class="link" aria-label="Dismiss" title="Dismiss" onClick={dismiss}>
        <Icon path={CROSS} />
      </button>
    </aside>
  );
}

/** A modal dialog covers the page and makes it inert, so this element moves into whichever is on top. */
const layer = Object.assign(document.createElement('div'), { id: 'notices' });
let dialogs: HTMLDialogElement[] = [];

/** Call it when a dialog has opened, and without one when any has closed. */
export function raiseNotices(opened?: HTMLDialogElement) {
  dialogs = [...dialogs, ...(opened ? [opened] : [])].filter(({ open }) => open);
  const top = dialogs.at(-1) ?? document.body;
  if (layer.parentNode !== top) top.append(layer);
}

/** Puts its children at the end of another element. */
export function Portal({ into, children }: { into: Element; children: ComponentChildren }) {
  const { box } = useModel(() => {
    const box = into.appendChild(document.createElement('div'));
    return { box, close: () => queueMicrotask(() => box.remove()) };
  });
  return createPortal(children, box);
}

/** Its children are seen and heard over any dialog. */
export function OnTop({ children }: { children: ComponentChildren }) {
  if (!layer.isConnected) raiseNotices();
  return <Portal into={layer}>{children}</Portal>;
}

/** Moves a toast up or down to where it covers the least of the controls, and after them the least of the court. */
function dodge(toast: HTMLElement) {
  const { offsetWidth, offsetHeight } = toast;
  const { top, bottom } = toast.getBoundingClientRect();
  const things = (toast.closest('dialog') ?? document).querySelectorAll('a, button, input, select, #court');
  const boxes = [...things].map(
    (thing) => [thing.getBoundingClientRect(), thing.id === 'court' ? 1 : 100] as const,
  );
  const across = ({ left, right }: DOMRect) =>
    Math.min(right, (innerWidth + offsetWidth) / 2) - Math.max(left, (innerWidth - offsetWidth) / 2);
  const covered = (at: number) =>
    boxes.reduce((sum, [box, weight]) => {
      const down = Math.min(box.bottom + GAP, at + offsetHeight) - Math.max(box.top - GAP, at);
      return sum + Math.max(0, down) * Math.max(0, across(box)) * weight;
    }, 0);
  let best = (top + bottom - offsetHeight) / 2;
  for (let at = GAP; at < innerHeight - offsetHeight; at += GAP) if (covered(at) < covered(best)) best = at;
  // As a share of the free height, it stays inside a window that is turned or resized.
  const share = (100 * best) / (innerHeight - offsetHeight);
  Object.assign(toast.style, { top: `${share}%`, translate: `-50% ${-share}%` });
}

function Toast({ text }: { text: string }) {
  const toast = useRef<HTMLParagraphElement>(null);
  useLayoutEffect(() => dodge(toast.current!), []);
  useInterval(() => dodge(toast.current!), DODGE_MS);
  return <p ref={toast}>{text}</p>;
}

export function Toasts() {
  const note = useStore(toasted);
  return (
    <OnTop>
      <div id="toasts" role="status">
        {note && <Toast key={note} text={note.text} />}
      </div>
      <div class="unseen" aria-live="polite">
        {useStore(spoken)}
      </div>
    </OnTop>
  );
}
