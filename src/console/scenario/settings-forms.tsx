import { useState } from "preact/hooks";
import { isObject } from "../../core/json.ts";
import type { Overview } from "../../insight/overview.ts";
import { scenarioPath } from "../../remote/service.ts";
import { change } from "../api.ts";
import { Form } from "../parts/form.tsx";
import { Amount, Check, Lines, Text } from "../parts/inputs.tsx";
import { Card, type View } from "../parts/layout.tsx";
import { type PolicyDraft, PolicyInput } from "../setup/policy-input.tsx";
import { draftOfReward, RewardInput, rewardOfDraft } from "../setup/reward-input.tsx";
import { typedList } from "../typed.ts";

/** The merge patch that turns `before` into `after`: what is no longer there has to be named, with `null`. */
function patchFrom(before: unknown, after: unknown): unknown {
  if (!isObject(before) || !isObject(after)) return after ?? null;
  return Object.fromEntries(
    Object.keys({ ...before, ...after }).map((name) => [name, patchFrom(before[name], after[name])]),
  );
}

export function SettingsForms({ scenario: { name, settings } }: { scenario: Overview }): View {
  const [reward, setReward] = useState(draftOfReward(settings.reward));
  const [policy, setPolicy] = useState<PolicyDraft>({
    policy: settings.policy,
    holdout: settings.holdout,
    edgeContext: settings.edgeContext,
  });
  const [origins, setOrigins] = useState(settings.access.origins?.join("\n") ?? "");
  const [requireKey, setRequireKey] = useState(settings.access.requireKey);
  const [days, setDays] = useState<number | undefined>(settings.log.days);
  const [omit, setOmit] = useState(settings.log.omit.join(", "));
  const save = async (parts: object): Promise<string> => {
    const patches = Object.entries(parts).map(([part, value]) => [
      part,
      patchFrom(settings[part as keyof typeof settings], value),
    ]);
    await change("PATCH", scenarioPath(name), Object.fromEntries(patches));
    return "Saved.";
  };
  const saveAccess = (): Promise<string> => {
    const sites = typedList(origins).map((site) => site.toLowerCase().replace(/\/$/, ""));
    return save({
      access: { ...settings.access, requireKey, origins: sites.length > 0 ? sites : undefined },
      log: { ...settings.log, days, omit: typedList(omit) },
    });
  };
  return (
    <>
      <Card
        title="Reward"
        note="Changes apply to new decisions. If a reward now means something else, reset the scenario too."
      >
        <Form submit="Save reward" onSubmit={() => save({ reward: rewardOfDraft(reward) })}>
          <RewardInput reward={reward} onChange={setReward} />
        </Form>
      </Card>
      <Card title="Policy" note="A new policy starts from what has been learned.">
        <Form submit="Save policy" onSubmit={() => save(policy)}>
          <PolicyInput draft={policy} onChange={setPolicy} />
        </Form>
      </Card>
      <Card title="Access and privacy">
        <Form submit="Save access" onSubmit={saveAccess}>
          <Lines
            label="Sites that may call it"
            rows={2}
            placeholder="https://shop.example"
            hint="One a line, or empty for any. Pictures with relative addresses are shown from the first."
            value={origins}
            onChange={setOrigins}
          />
          <Check
            label="Require a key for every request"
            hint="For scenarios that only your backend calls."
            value={requireKey}
            onChange={setRequireKey}
          />
          <div class="fields">
            <Amount label="Days to keep the log" required min={1} value={days} onChange={setDays} />
            <Text
              label="Context fields to keep out of the log"
              placeholder="user.email, postcode"
              value={omit}
              onChange={setOmit}
            />
          </div>
        </Form>
      </Card>
    </>
  );
}
