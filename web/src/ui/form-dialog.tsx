import type { ComponentProps } from 'preact';
import type { DialogProps } from './dialog.js';
import { Modal } from './modal.js';
import { toast } from './notices.js';
import { Problem, type Values, useAction, valuesOf } from './requests.js';
import './form-dialog.css';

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
        class="stack"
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
