import { useState } from "preact/hooks";
import { plural } from "../../core/format.ts";
import type { Overview } from "../../insight/overview.ts";
import { ago } from "../format.ts";
import { Code } from "../parts/code.tsx";
import { Switcher } from "../parts/inputs.tsx";
import { Card, type View } from "../parts/layout.tsx";
import { SNIPPETS } from "./snippets.ts";

function Milestone({ done, title, children }: { done: boolean; title: string; children: string }): View {
  return (
    <li class={done ? "done" : "waiting"}>
      <span>
        <strong>{title}</strong>
        <small>{children}</small>
      </span>
    </li>
  );
}

export function Install({ scenario }: { scenario: Overview }): View {
  const { lastDecision, lastReward, requests, rewards, settings } = scenario;
  const [kind, setKind] = useState<keyof typeof SNIPPETS>(settings.access.requireKey ? "curl" : "html");
  const { code, note } = SNIPPETS[kind](scenario, location.origin);
  return (
    <Card
      title="Add it to your site"
      note={note}
      actions={
        <Switcher
          label="Kind of snippet"
          options={{ html: "HTML", javascript: "JavaScript", curl: "Backend" }}
          value={kind}
          onChange={setKind}
        />
      }
    >
      <Code text={code} />
      <ol class="milestones" aria-live="polite">
        <Milestone
          done={requests > 0}
          title={requests > 0 ? "First decision received" : "Waiting for the first decision"}
        >
          {requests > 0
            ? `${plural(requests, "request")} so far, the latest ${ago(lastDecision)}.`
            : "Open the page that has the snippet. This updates by itself."}
        </Milestone>
        <Milestone
          done={rewards.joined > 0}
          title={rewards.joined > 0 ? "First reward received" : "Waiting for the first reward"}
        >
          {rewards.joined > 0
            ? `${plural(rewards.joined, "reward")} so far, the latest ${ago(lastReward)}.`
            : "Click what it shows, or report a reward."}
        </Milestone>
      </ol>
    </Card>
  );
}
