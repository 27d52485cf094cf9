import { softmax } from "../../maths.ts";

/** The prior variances that a group of weights may have, in log-odds: from "does not matter" to "decides". */
const VARIANCES = [0.0002, 0.002, 0.008, 0.03, 0.1, 0.3, 1, 3, 10];

/** How likely each is before any data: for effects that are usually there, and for those that usually are not. */
export const USUALLY_MATTERS = [0.02, 0.04, 0.1, 0.2, 0.28, 0.2, 0.1, 0.04, 0.02];
export const SELDOM_MATTERS = [0.6, 0.12, 0.09, 0.07, 0.06, 0.04, 0.012, 0.005, 0.003];

/** How many groups the belief above is worth beside those of the scenario itself. */
const BELIEF_GROUPS = 4;

/** Multiplying is far cheaper than taking logarithms, which are put off until a product is this large. */
const LARGEST_PRODUCT = 1e200;

/** What a group's weights say of its variance. */
export class Evidence {
  /** Twice the log-likelihood of each variance is its sum less the logarithm of its product. */
  readonly #sums = VARIANCES.slice().fill(0);
  readonly #products = VARIANCES.slice().fill(1);
  #likelihoods: number[] | undefined;

  /** Adds a weight whose data alone have this `precision`, and this `pull` (precision × estimate). */
  add(precision: number, pull: number): void {
    const products = this.#products;
    for (let i = 0; i < VARIANCES.length; i++) {
      const ratio = 1 + precision * VARIANCES[i];
      this.#sums[i] += (pull * pull * VARIANCES[i]) / ratio;
      products[i] *= ratio;
      if (products[i] < LARGEST_PRODUCT) continue;
      this.#sums[i] -= Math.log(products[i]);
      products[i] = 1;
    }
  }

  /** Adds to `into` the chance of each variance, given the `belief` beforehand. It takes no more weights after this. */
  addPosterior(into: Float64Array, belief: Float64Array): void {
    this.#likelihoods ??= softmax(VARIANCES.map((_, i) => 0.5 * (this.#sums[i] - Math.log(this.#products[i]))));
    const likelihoods = this.#likelihoods;
    let total = 0;
    for (let i = 0; i < into.length; i++) total += likelihoods[i] * belief[i];
    for (let i = 0; i < into.length; i++) into[i] += (likelihoods[i] * belief[i]) / total;
  }
}

/**
 * A prior variance for each group, by empirical Bayes. Groups also inform each other: where most fields matter,
 * the next is expected to.
 */
export function priorVariances(groups: readonly Evidence[], belief: readonly number[]): number[] {
  const imagined = new Float64Array(belief).map((chance) => chance * BELIEF_GROUPS);
  const [shared, counts] = [imagined.slice(), imagined.slice()];
  for (let round = 0; round < 4 && groups.length > 1; round++) {
    counts.set(imagined);
    for (const evidence of groups) evidence.addPosterior(counts, shared);
    shared.set(counts);
  }
  return groups.map((evidence) => {
    evidence.addPosterior(counts.fill(0), shared);
    let deviation = 0;
    for (let i = 0; i < counts.length; i++) deviation += counts[i] * Math.sqrt(VARIANCES[i]);
    return deviation ** 2;
  });
}
