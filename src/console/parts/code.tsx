import { useState } from "preact/hooks";
import type { View } from "./layout.tsx";

export function Code({ text }: { text: string }): View {
  const [copied, setCopied] = useState<string>();
  const copy = (): Promise<void> => navigator.clipboard.writeText(text).then(() => setCopied(text));
  return (
    <div class="code">
      <pre>{text}</pre>
      <button type="button" onClick={copy}>
        {copied === text ? "Copied" : "Copy"}
      </button>
    </div>
  );
}
