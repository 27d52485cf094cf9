export type Interval = [low: number, high: number];

const Z_95 = 1.96;

/**
 * Σ top / Σ bottom over decisions, in constant memory. The sums may be of earlier-fitted predictions:
 * the terms need only be martingale differences, which also covers a log written by a policy that was learning.
 */
export class Ratio {
  top = 0;
  bottom = 0;
  /** The sums of topⁱ·bottomʲ, for i + j of 2 and 3. */
  #tt = 0;
  #tb = 0;
  #bb = 0;
  #ttt = 0;
  #ttb = 0;
  #tbb = 0;
  #bbb = 0;

  add(t: number, b: number): void {
    this.top += t;
    this.bottom += b;
    this.#tt += t * t;
    this.#tb += t * b;
    this.#bb += b * b;
    this.#ttt += t * t * t;
    this.#ttb += t * t * b;
    this.#tbb += t * b * b;
    this.#bbb += b * b * b;
  }

  get value(): number {
    return this.top / this.bottom;
  }

  /** By the delta method. */
  get variance(): number {
    const v = this.value;
    return Math.max(0, this.#tt - 2 * v * this.#tb + v * v * this.#bb) / this.bottom ** 2;
  }

  /** Kish's effective sample size: how many equal terms would tell as much. */
  get effective(): number {
    return this.#bb > 0 ? this.bottom ** 2 / this.#bb : 0;
  }

  /**
   * A score interval: the variance is taken to grow with the true value as the terms' skew says it does, which for
   * unweighted clicks is Wilson's interval. A sample that has missed a rare, heavy term also misses its skew, so the
   * interval is stretched to hold under each of `slopes` too.
   */
  interval(slopes: readonly number[] = [], z = Z_95): Interval {
    const { value: v, variance } = this;
    const third = (this.#ttt - 3 * v * this.#ttb + 3 * v * v * this.#tbb - v ** 3 * this.#bbb) / this.bottom ** 3;
    // No sum has more skew than its deviation; more than that is rounding error.
    const most = Math.sqrt(variance);
    const own = variance > 0 ? Math.max(-most, Math.min(most, third / variance)) : 0;
    const end = (slope: number, side: number): number => {
      const shift = (z * z * slope) / 2;
      return v + shift + side * Math.sqrt(shift * shift + z * z * variance);
    };
    return [end(Math.min(own, ...slopes), -1), end(Math.max(own, ...slopes), 1)];
  }
}

/** The weighted mean, variance and skew of a stream of values. */
export class Moments {
  weight = 0;
  mean = 0;
  #second = 0;
  #third = 0;

  add(value: number, weight = 1): void {
    const total = this.weight + weight;
    const gap = value - this.mean;
    const step = (gap * weight) / total;
    const spread = gap * step * this.weight;
    this.#third += (spread * gap * (this.weight - weight)) / total - 3 * step * this.#second;
    this.#second += spread;
    this.mean += step;
    this.weight = total;
  }

  get variance(): number {
    return this.weight > 0 ? this.#second / this.weight : 0;
  }

  /** How fast the variance grows with the mean: the third central moment over the second. For clicks, 1 − 2 × rate. */
  get slope(): number {
    return this.#second > 0 ? this.#third / this.#second : 0;
  }
}
