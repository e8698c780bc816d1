// Handing a link to someone: copying it, and its QR code.

import type { ComponentProps } from 'preact';
import { useState } from 'preact/hooks';
import { absoluteUrl } from '../api.js';
import { speak } from './notices.js';
import './share.css';

const CONFIRM_MS = 1500;

/** No other device can open a link to this page. */
export const isLocalOnly = /^(localhost|127\.[\d.]+|\[::1\])$/.test(location.hostname);

/** The front page's address, as someone would type it. */
export const typedAddress = () => absoluteUrl('./').replace(/^\w+:\/\/|\/$/g, '');

async function copy(text: string, button: HTMLElement) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // There is no clipboard API on plain http. The field goes beside the button, as all outside a dialog is inert.
    const field = Object.assign(document.createElement('textarea'), {
      className: 'unseen',
      value: text,
      readOnly: true,
    });
    button.after(field);
    field.select();
    const copied = document.execCommand('copy');
    field.remove();
    button.focus();
    return copied;
  }
}

type CopyProps = ComponentProps<'button'> & { text: string | (() => string) };

/** Copies some text, and says that it has. */
export function CopyButton({ text, children, ...props }: CopyProps) {
  const [copied, setCopied] = useState(false);
  async function press(button: HTMLElement) {
    const value = typeof text === 'string' ? text : text();
    if (!(await copy(value, button))) return void prompt('Copy this', value);
    speak('Copied');
    setCopied(true);
    setTimeout(() => setCopied(false), CONFIRM_MS);
  }
  return (
    <button type="button" {...(props as object)} onClick={({ currentTarget }) => press(currentTarget)}>
      {copied ? 'Copied' : children}
    </button>
  );
}

/** A line of text to read, with a button that copies it. */
export const CopyField = ({ id, label, text }: { id?: string; label: string; text: string }) => (
  <div class="row joined">
    <input
      id={id}
      class="grow"
      value={text}
      readOnly
      aria-label={label}
      onFocus={(event) => event.currentTarget.select()}
    />
    <CopyButton text={text}>Copy</CopyButton>
  </div>
);

/** The text goes into a URL, so it must hold no secret. */
export const Qr = ({ text, alt }: { text: string; alt: string }) => (
  <img class="qr" src={`api/qr?text=${encodeURIComponent(text)}`} alt={alt} />
);

export const inviteLink = (code: string) => absoluteUrl(`?room=${code}`);

export const InviteQr = ({ code }: { code: string }) => (
  <Qr text={inviteLink(code)} alt="QR code of the invite link" />
);

/** A room's or a tournament's code, a tile to each letter. */
export const CodeLetters = ({ code }: { code: string }) => (
  <p class="code">
    {[...code].map((letter, index) => (
      <b key={index}>{letter}</b>
    ))}
  </p>
);

/** Nothing, unless the page was opened at an address that no phone can reach. */
export const LocalWarning = () =>
  isLocalOnly && (
    <small class="local-only">
      This address works on this computer only. For phones, serve with <code>--lan</code> and open the address
      that it prints.
    </small>
  );
