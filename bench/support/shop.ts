import type { Random } from "../../src/core/random.ts";

const SIZES = { device: 3, country: 12, channel: 5, browser: 6, weekday: 7, campaign: 40, plan: 4 };

/** A visitor with this many context fields, one of them a number. */
export function visitor(random: Random, fields: number) {
  const named = Object.entries(SIZES).slice(0, fields - 1);
  return {
    basket: Math.round(Math.exp(3.5 + random.normal())),
    ...Object.fromEntries(named.map(([name, size]) => [name, `${name}${random.below(size)}`])),
  };
}

/** The same with any number of fields. */
export function wideVisitor(random: Random, fields: number) {
  const more = Array.from({ length: Math.max(0, fields - 8) }, (_, i) => [`tag${i}`, `v${random.below(2 + i)}`]);
  return { ...visitor(random, fields), ...Object.fromEntries(more) };
}

/** About one visitor in ten clicks, and each device has its own favourite, so that the contextual models are at work. */
export function clicks(random: Random, context, arm: string): boolean {
  return random.uniform() < (arm.at(-1) === context.device.at(-1) ? 0.12 : 0.04);
}

export function offers(count: number) {
  return Array.from({ length: count }, (_, i) => ({ id: `arm${i}`, payload: { src: `/offers/${i}.jpg` } }));
}

/** Five covers for each of this many items. */
export function covers(items: number) {
  return Array.from({ length: 5 * items }, (_, i) => {
    const item = `film${Math.floor(i / 5)}`;
    return { id: `${item}-${i % 5}`, item, payload: { src: `/covers/${item}/${i % 5}.jpg` } };
  });
}
