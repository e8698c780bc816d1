// Dialogs, and the fields of their forms.

import type { ComponentChildren, ComponentProps } from 'preact';
import { useState } from 'preact/hooks';
import { Modal, QuestionDialog } from './modal.js';
import { Toasts, toast } from './notices.js';
import { ActionButton, Problem, type Values, useAction, valuesOf } from './requests.js';

export { type Question, ask, closeDialogs } from './modal.js';

/** Each page has these once. */
export const Overlays = () => (
  <>
    <QuestionDialog />
    <Toasts />
  </>
);

interface DialogProps {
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

interface FormDialogProps extends DialogProps {
  /** What sending it will do. */
  text: string;
  /** The label of the button that sends it. */
  confirm: string;
  /** It cannot be undone. */
  final?: boolean;
  /** Gives what to say once it is done. */
  send: (values: Values) => Promise<string>;
}

/** It stays open until `send` has worked, so a refusal loses nothing that was typed. */
export function FormDialog({ title, text, confirm, final, send, onClose, children }: FormDialogProps) {
  const submit = async (values: Values) => {
    toast(await send(values));
    onClose();
  };
  const { run, busy, error } = useAction(submit, { inline: true });
  const role = final ? 'alertdialog' : undefined;
  return (
    <Modal class="form-dialog" role={role} aria-label={title} aria-describedby="form-text" onClose={onClose}>
      <form
        aria-busy={busy || undefined}
        onSubmit={(event) => run(valuesOf(event))}
        // The key that opened the dialog must not answer it too.
        onKeyDown={(event) => event.key === 'Enter' && event.repeat && event.preventDefault()}
      >
        <h2>{title}</h2>
        <p id="form-text">
          {text}
          {final && <b> This cannot be undone.</b>}
        </p>
        {children}
        <Problem error={error} />
        <div class="row wrap">
          <button type="button" onClick={() => onClose()}>
            Cancel
          </button>
          <button class={final ? 'danger' : 'accent'}>{confirm}</button>
        </div>
      </form>
    </Modal>
  );
}

export function TextField({ label, ...input }: { label: string } & ComponentProps<'input'>) {
  return (
    <label class="field">
      <span class="caption">{label}</span>
      <input autocomplete="off" dir="auto" {...input} />
    </label>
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
