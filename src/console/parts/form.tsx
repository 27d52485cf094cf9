import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { useAction } from "../hooks.ts";
import { Problem, type View } from "./layout.tsx";

interface FormProps {
  readonly submit: string;
  readonly danger?: boolean;
  /** Beside the submit button. */
  readonly buttons?: ComponentChildren;
  readonly children?: ComponentChildren;
  /** Text that it returns is shown as the outcome. */
  onSubmit(): unknown;
}

export function Form({ submit, danger, buttons, children, onSubmit }: FormProps): View {
  const { busy, error, run } = useAction();
  const [outcome, setOutcome] = useState("");
  const send = (event: Event): void => {
    event.preventDefault();
    event.stopPropagation();
    setOutcome("");
    run(async () => {
      const result = await onSubmit();
      if (typeof result === "string") setOutcome(result);
    });
  };
  return (
    <form onSubmit={send} onInput={() => setOutcome("")}>
      {children}
      <Problem error={error} />
      <div class="row">
        <button type="submit" class={danger ? "primary danger" : "primary"} aria-busy={busy}>
          {submit}
        </button>
        {buttons}
        <span class="outcome" role="status">
          {outcome}
        </span>
      </div>
    </form>
  );
}
