import type { Arm } from "../core/arm.ts";
import type { Random } from "../core/random.ts";
import type { DecideRequest } from "../core/request.ts";
import type { ScenarioInput } from "../core/settings.ts";
import { coverPath, DEMO_SCENARIOS, FILMS, STYLES } from "../demo/catalogue.ts";
import type { Service } from "../remote/service.ts";
import { Refusal, UNREACHABLE } from "../remote/service.ts";
import type { ServedDecision } from "../wire/served.ts";

/** A scenario, and the tastes of its made-up visitors. */
interface Audience {
  readonly scenario: ScenarioInput;
  readonly visitsPerTick: number;
  request(random: Random): DecideRequest;
  /** The rewards that a visitor sends for an arm. */
  react(arm: string, request: DecideRequest, random: Random): { event?: string }[];
}

/** A short window and a large holdout, so that learning and its proof both show within a minute. */
const HURRIED = { holdout: 0.2, reward: { windowSeconds: 3 } };
const COVER_RATES: Record<string, Record<string, number>> = {
  mobile: { dawn: 0.08, night: 0.32, bold: 0.12 },
  desktop: { dawn: 0.3, night: 0.1, bold: 0.12 },
};
/** The chance of a click, and of a purchase after one. The mug is clickbait. */
const OFFER_RATES: Record<string, [number, number]> = {
  "free-delivery": [0.22, 0.7],
  "ten-percent": [0.16, 0.4],
  "free-mug": [0.3, 0.05],
  "taster-box": [0.08, 0.4],
};
const STYLE_RATES: Record<string, number> = { dawn: 0.06, night: 0.1, bold: 0.18 };

const covers: Arm[] = STYLES.map((id) => ({ id, payload: { src: coverPath("golden-harbour", id) } }));

function clickAt(rate: number | undefined, random: Random): object[] {
  // An arm that was added in the console is an ordinary one.
  return random.uniform() < (rate ?? 0.1) ? [{}] : [];
}

const AUDIENCES: Record<string, Audience> = {
  "home-cover": {
    scenario: { arms: covers, ...HURRIED },
    visitsPerTick: 8,
    request: (random) => ({ context: { device: random.uniform() < 0.7 ? "mobile" : "desktop" } }),
    react: (arm, { context }, random) => clickAt(COVER_RATES[String(context?.device)][arm], random),
  },
  "checkout-offer": {
    scenario: { ...DEMO_SCENARIOS["demo-shop"], reward: { ...DEMO_SCENARIOS["demo-shop"].reward, ...HURRIED.reward } },
    visitsPerTick: 3,
    request: (random) => ({ context: { returning: random.uniform() < 0.4 } }),
    react(arm, _, random) {
      const [click, purchase] = OFFER_RATES[arm] ?? [0.1, 0.3];
      if (random.uniform() >= click) return [];
      return [{ event: "click" }, ...(random.uniform() < purchase ? [{ event: "purchase" }] : [])];
    },
  },
  "film-shelf": {
    scenario: { ...DEMO_SCENARIOS["demo-shelf"], ...HURRIED },
    visitsPerTick: 1,
    request: (random) => ({
      items: random
        .shuffled(FILMS)
        .slice(0, 6)
        .map(({ item }) => item),
    }),
    react: (arm, _, random) => clickAt(STYLE_RATES[arm.split("-").at(-1) ?? ""], random),
  },
};

export async function createAudiences(service: Service): Promise<void> {
  for (const [name, { scenario }] of Object.entries(AUDIENCES))
    await service.json("PUT", `/v1/scenarios/${name}`, scenario);
}

/** One tick's visits to every scenario, through the public routes. */
export async function visitAll(service: Service, random: Random): Promise<void> {
  const visits = Object.entries(AUDIENCES).map(async ([name, audience]) => {
    const decisions = Array.from({ length: audience.visitsPerTick }, async () => {
      const request = audience.request(random);
      const { choices } = await service.json<ServedDecision>("POST", `/v1/scenarios/${name}/decide`, request, {
        asVisitor: true,
      });
      return choices.flatMap((choice) =>
        choice ? audience.react(choice.arm, request, random).map((reward) => ({ token: choice.token, ...reward })) : [],
      );
    });
    const rewards = (await Promise.all(decisions)).flat();
    if (rewards.length > 0) await service.json("POST", "/v1/rewards", rewards, { asVisitor: true });
  });
  // Whoever is watching may pause, close or delete a scenario. Its visitors are then turned away, as real ones would be.
  for (const visit of await Promise.allSettled(visits)) {
    if (visit.status === "rejected" && !(visit.reason instanceof Refusal && visit.reason.status !== UNREACHABLE))
      throw visit.reason;
  }
}
