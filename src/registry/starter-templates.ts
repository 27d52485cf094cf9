import type { ScenarioInput } from "../core/settings.ts";

/** A starting point for a new scenario. */
export interface Template {
  readonly id: string;
  readonly title: string;
  readonly description: string;
  readonly scenario: ScenarioInput;
}

const DAY_SECONDS = 86_400;

export const STARTER_TEMPLATES: readonly Template[] = [
  {
    id: "covers",
    title: "Cover images",
    description: "Find the picture that gets the most clicks, for one page or for each of many videos.",
    scenario: {
      arms: ["dawn", "night", "bold"].map((id) => ({
        id,
        payload: { src: `/demo/pictures/golden-harbour-${id}.svg` },
      })),
      edgeContext: ["device", "country"],
    },
  },
  {
    id: "offers",
    title: "Offers",
    description: "Show each visitor the offer most likely to end in a purchase, even days later.",
    scenario: {
      arms: [
        { id: "free-delivery", payload: { title: "Free delivery" } },
        { id: "ten-percent", payload: { title: "10% off your first order" } },
        { id: "no-offer", payload: { title: "See what is new" }, control: true },
      ],
      reward: { windowSeconds: 3 * DAY_SECONDS, events: { click: { value: 0.05 }, purchase: { value: 1 } } },
      edgeContext: ["device", "country"],
    },
  },
  {
    id: "recommendations",
    title: "Recommendations",
    description: "Pick products to suggest. Features let a new product borrow from similar ones.",
    scenario: {
      arms: [
        { id: "kettle", payload: { title: "Kettle" }, features: { category: "kitchen", price: 39 } },
        { id: "grinder", payload: { title: "Coffee grinder" }, features: { category: "kitchen", price: 85 } },
        { id: "lamp", payload: { title: "Reading lamp" }, features: { category: "living", price: 49 } },
      ],
      reward: {
        windowSeconds: DAY_SECONDS,
        events: { click: { value: 0.1 }, add_to_cart: { value: 0.3 }, purchase: { value: 1 } },
      },
      edgeContext: ["device", "hour"],
    },
  },
  {
    id: "ad-strategy",
    title: "Ad strategy",
    description: "Let your backend choose between ways of filling an ad slot, by the revenue that each brings.",
    scenario: {
      arms: [
        { id: "highest-bid", payload: { strategy: "highest-bid" }, control: true },
        { id: "most-relevant", payload: { strategy: "most-relevant" } },
        { id: "balanced", payload: { strategy: "balanced" } },
      ],
      reward: { windowSeconds: 3600, events: { revenue: { value: "amount", repeat: true } } },
      access: { requireKey: true },
    },
  },
];
