import { useState } from "preact/hooks";
import { LIMITS } from "../../core/limits.ts";
import type { RewardSettings } from "../../core/reward.ts";
import { TIME_UNITS } from "../format.ts";
import { Amount, Check, Select, Text } from "../parts/inputs.tsx";
import type { View } from "../parts/layout.tsx";

type Unit = keyof typeof TIME_UNITS;
type NamedEvent = NonNullable<RewardSettings["events"]>[string] & { readonly name: string };

/** Reward settings while they are being typed, when two events may share a name for a moment. */
export interface RewardDraft extends Partial<Omit<RewardSettings, "events">> {
  readonly events: readonly NamedEvent[];
}

export function draftOfReward({ events = {}, ...rest }: Partial<RewardSettings> = {}): RewardDraft {
  return { windowSeconds: 600, ...rest, events: Object.entries(events).map(([name, event]) => ({ name, ...event })) };
}

export function rewardOfDraft({ events, ...rest }: RewardDraft): Partial<RewardSettings> {
  const named = Object.fromEntries(events.map(({ name, ...event }) => [name.trim(), event]));
  if (Object.keys(named).length < events.length) throw new Error("Two events have the same name; give each its own");
  return { ...rest, events: events.length > 0 ? named : undefined };
}

interface RewardProps {
  readonly reward: RewardDraft;
  onChange(reward: RewardDraft): void;
}

const KINDS = {
  click: ["A click", "Worth 1 if it comes, and 0 if not. The snippet reports it for you."],
  events: ["Named events", "Such as a click, a basket and a purchase. Each has its own worth, and they add up."],
  number: ["A number", "Such as a rating, or minutes watched."],
} as const;
type Kind = keyof typeof KINDS;

const STARTS: Record<Kind, RewardDraft> = {
  click: { events: [] },
  events: {
    events: [
      { name: "click", value: 0.1 },
      { name: "purchase", value: 1 },
    ],
  },
  number: { events: [], min: 0, max: 5 },
};

function kindOf({ events, min = 0, max = 1, aggregate = "first" }: RewardDraft): Kind {
  if (events.length > 0) return "events";
  return min === 0 && max === 1 && aggregate === "first" ? "click" : "number";
}

function Events({ reward, onChange }: RewardProps): View {
  const { events } = reward;
  const set = (next: readonly NamedEvent[]): void => onChange({ ...reward, events: next });
  const row = (event: NamedEvent, place: number): View => {
    const put = (change: Partial<NamedEvent>): void => set(events.with(place, { ...event, ...change }));
    return (
      <fieldset key={place} class="entry" aria-label={`Event ${place + 1}`}>
        <Text label="Event" required pattern="[A-Za-z][\w\-]*" value={event.name} onChange={(name) => put({ name })} />
        <Select
          label="Worth"
          options={{ fixed: "A fixed value", amount: "The amount sent" }}
          value={event.value === "amount" ? "amount" : "fixed"}
          onChange={(kind) => put({ value: kind === "amount" ? kind : 1 })}
        />
        {event.value === "amount" ? (
          <small class="field">Amounts come from your backend, with a key.</small>
        ) : (
          <Amount label="Value" required value={event.value} onChange={(value) => put({ value })} />
        )}
        <button type="button" class="quiet" onClick={() => set(events.toSpliced(place, 1))}>
          Remove
        </button>
      </fieldset>
    );
  };
  return (
    <div class="entries">
      {events.map(row)}
      {events.length < LIMITS.rewardEvents && (
        <div>
          <button type="button" onClick={() => set([...events, { name: "", value: 1 }])}>
            Add an event
          </button>
        </div>
      )}
    </div>
  );
}

export function RewardInput({ reward, onChange }: RewardProps): View {
  const { windowSeconds } = reward;
  const [kind, setKind] = useState(kindOf(reward));
  const [unit, setUnit] = useState(
    (Object.keys(TIME_UNITS) as Unit[]).find((name) => (windowSeconds ?? 0) % TIME_UNITS[name] === 0) ?? "second",
  );
  const length = windowSeconds && Number((windowSeconds / TIME_UNITS[unit]).toPrecision(12));
  const setWindow = (amount: number | undefined, next: Unit): void => {
    setUnit(next);
    onChange({ ...reward, windowSeconds: amount && amount * TIME_UNITS[next] });
  };
  const choose = (next: Kind): void => {
    setKind(next);
    onChange({ ...STARTS[next], windowSeconds });
  };
  // The default reward follows the range, unless it still lies inside.
  const setRange = (range: { min?: number; max?: number }): void => {
    const { min = 0, max = 1, default: standing = 0 } = { ...reward, ...range };
    onChange({ ...reward, ...range, default: standing > min && standing <= max ? standing : undefined });
  };
  return (
    <>
      <fieldset class="options" aria-label="Kind of reward">
        {(Object.keys(KINDS) as Kind[]).map((name) => (
          <Check
            key={name}
            group="reward"
            label={KINDS[name][0]}
            hint={KINDS[name][1]}
            value={kind === name}
            onChange={() => choose(name)}
          />
        ))}
      </fieldset>
      {kind === "events" && <Events reward={reward} onChange={onChange} />}
      {kind === "number" && (
        <div class="fields">
          <Amount label="Lowest" required value={reward.min} onChange={(min) => setRange({ min })} />
          <Amount label="Highest" required value={reward.max} onChange={(max) => setRange({ max })} />
          <Select
            label="If several come"
            options={{ first: "Keep the first", sum: "Add them up", max: "Keep the highest" }}
            value={reward.aggregate ?? "first"}
            onChange={(aggregate) => onChange({ ...reward, aggregate })}
          />
        </div>
      )}
      <div class="fields">
        <Amount
          label="Wait for a reward for"
          required
          min={1 / TIME_UNITS[unit]}
          max={LIMITS.windowSeconds / TIME_UNITS[unit]}
          hint="Up to seven days. Learning starts within ten minutes either way."
          value={length}
          onChange={(amount) => setWindow(amount, unit)}
        />
        <Select
          label="Unit"
          options={{ second: "seconds", minute: "minutes", hour: "hours", day: "days" }}
          value={unit}
          onChange={(next) => setWindow(length, next)}
        />
      </div>
    </>
  );
}
