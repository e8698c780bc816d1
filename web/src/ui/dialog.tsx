// Dialogs, and the fields of their forms.

import type { ComponentChildren, ComponentProps } from 'preact';
import { useState } from 'preact/hooks';
import { Modal, QuestionDialog } from './modal.js';
import { Toasts } from './notices.js';
import { ActionButton } from './requests.js';

export { type Question, ask, closeDialogs } from './modal.js';

/** Each page has these once. */
export const Overlays = () => (
  <>
    <QuestionDialog />
    <Toasts />
  </>
);

export interface DialogProps {
  title: string;
  onClose: () => void;
  children?: ComponentChildren;
}

/** It is open for as long as it is mounted. */
export function Dialog({ title, children, ...props }: DialogProps & { id?: string; class?: string }) {
  return (
    <Modal {...props} aria-label={title}>
      <header>
        <h2 class="grow">{title}</h2>
        <button onClick={() => props.onClose()}>Close</button>
      </header>
      {children}
    </Modal>
  );
}

interface OpenButtonProps<Fetched> extends ComponentProps<'button'> {
  /** Fetches the dialog's code, or what it shows. */
  load: () => Promise<Fetched>;
  dialog: (fetched: Fetched, close: () => void) => ComponentChildren;
}

/** A button that opens a dialog once `load` has worked. */
export function OpenButton<Fetched>({ load, dialog, ...button }: OpenButtonProps<Fetched>) {
  const [fetched, setFetched] = useState<Fetched | null>(null);
  return (
    <>
      <ActionButton {...button} action={async () => setFetched(await load())} />
      {fetched && dialog(fetched, () => setFetched(null))}
    </>
  );
}

export function Choices(props: { legend: string; id?: string; class?: string; children: ComponentChildren }) {
  return (
    <fieldset id={props.id}>
      <legend class="caption">{props.legend}</legend>
      <div class={`choices ${props.class ?? ''}`}>{props.children}</div>
    </fieldset>
  );
}

/** A radio button, or with `type` a checkbox, that looks like a key. */
export function Choice({ children, title, ...input }: ComponentProps<'input'>) {
  return (
    <label title={title}>
      <input type="radio" {...(input as object)} />
      {children}
    </label>
  );
}
