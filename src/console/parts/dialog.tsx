import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Form } from "./form.tsx";
import { Text } from "./inputs.tsx";
import type { View } from "./layout.tsx";

interface DialogProps {
  readonly title: string;
  readonly children: ComponentChildren;
  onClose(): void;
}

export function Dialog({ title, children, onClose }: DialogProps): View {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    dialog.current?.showModal();
    return () => void setTimeout(() => opener?.focus());
  }, []);
  return (
    <dialog ref={dialog} aria-label={title} onClose={onClose}>
      <h2>{title}</h2>
      {children}
      <button type="button" class="close" aria-label="Close" onClick={onClose}>
        ×
      </button>
    </dialog>
  );
}

interface ConfirmProps {
  readonly label: string;
  readonly question: string;
  readonly children: ComponentChildren;
  /** What must be typed first, for a loss that cannot be undone. */
  readonly word?: string;
  onConfirm(): Promise<unknown>;
}

export function Confirm({ label, question, children, word = "", onConfirm }: ConfirmProps): View {
  const [typed, setTyped] = useState<string>();
  const close = (): void => setTyped(undefined);
  const confirm = async (): Promise<void> => {
    if (typed?.trim() !== word) throw new Error(`Type ${word} to go on`);
    await onConfirm();
    close();
  };
  return (
    <>
      <button type="button" class="danger" onClick={() => setTyped("")}>
        {label}
      </button>
      {typed !== undefined && (
        <Dialog title={question} onClose={close}>
          <Form
            submit={label}
            danger
            onSubmit={confirm}
            buttons={
              <button type="button" onClick={close}>
                Cancel
              </button>
            }
          >
            <p>{children}</p>
            {word && <Text label={`Type ${word} to confirm`} autocomplete="off" value={typed} onChange={setTyped} />}
          </Form>
        </Dialog>
      )}
    </>
  );
}
