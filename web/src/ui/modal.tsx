// The modal element that every dialog is made of, and the question that comes before what cannot be undone.

import type { ComponentProps } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { Store, useStore } from './hooks.js';
import { Portal, raiseNotices } from './notices.js';

type ModalProps = Omit<ComponentProps<'dialog'>, 'onClose'> & { onClose: () => void };

/** It is open for as long as it is mounted. `onClose` is called on Escape, and by `closeDialogs`. */
export function Modal({ onClose, ...props }: ModalProps) {
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = ref.current!;
    dialog.showModal();
    raiseNotices(dialog);
    return () => {
      // Closing gives the focus back to where it was, which removing alone does not.
      dialog.close();
      raiseNotices();
    };
  }, []);
  return (
    <Portal into={document.body}>
      <dialog
        {...(props as object)}
        ref={ref}
        onClose={({ currentTarget }) => currentTarget.isConnected && onClose()}
      />
    </Portal>
  );
}

export function closeDialogs() {
  for (const dialog of document.querySelectorAll('dialog')) dialog.close();
}

export interface Question {
  title: string;
  text: string;
  yes: string;
  no?: string;
}

const asked = new Store<(Question & { answer(yes: boolean): void }) | null>(null);

/** Closing the dialog in any way but by its `yes` button answers false, as does a later question. */
export function ask(question: Question): Promise<boolean> {
  asked.value?.answer(false);
  return new Promise((resolve) => {
    asked.value = {
      ...question,
      answer(yes) {
        asked.value = null;
        resolve(yes);
      },
    };
  });
}

export function QuestionDialog() {
  const question = useStore(asked);
  if (!question) return null;
  const { title, text, yes, no = 'Cancel', answer } = question;
  return (
    <Modal
      key={question}
      id="question"
      role="alertdialog"
      aria-labelledby="question-title"
      aria-describedby="question-text"
      onClose={() => answer(false)}
    >
      <h2 id="question-title">{title}</h2>
      <p id="question-text">{text}</p>
      <div class="row wrap">
        <button id="no" onClick={() => answer(false)}>
          {no}
        </button>
        <button id="yes" class="danger" onClick={() => answer(true)}>
          {yes}
        </button>
      </div>
    </Modal>
  );
}
