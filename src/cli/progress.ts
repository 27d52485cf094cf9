const QUIET_MS = 1_000;
const TERMINAL_INTERVAL_MS = 100;
const LOG_INTERVAL_MS = 5_000;

/** Progress of long work, on stderr: one line redrawn in a terminal, an occasional line in a log. */
export class Progress {
  readonly #label: string;
  readonly #total: number | undefined;
  readonly #started = Date.now();
  #due = this.#started + QUIET_MS;
  #drawn = false;

  /** Without a `total` it shows a count and no estimate of the time left. */
  constructor(label: string, total?: number) {
    this.#label = label;
    this.#total = total;
  }

  readonly update = (done: number, note = ""): void => {
    const now = Date.now();
    if (now < this.#due) return;
    const { isTTY, columns } = process.stderr;
    this.#due = now + (isTTY ? TERMINAL_INTERVAL_MS : LOG_INTERVAL_MS);
    const line = `${this.#label}: ${this.#amount(done, now)} ${note}`.trimEnd();
    process.stderr.write(isTTY ? `\r\x1b[K${line.slice(0, (columns || 80) - 1)}` : `${line}\n`);
    this.#drawn = isTTY;
  };

  /** Finishes when `work` does, however that ends. */
  during<Result>(work: Promise<Result>): Promise<Result> {
    return work.finally(() => this.finish());
  }

  /** The same pieces, with their bytes counted as they pass. */
  async *counting(pieces: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
    let bytes = 0;
    try {
      for await (const piece of pieces) {
        bytes += piece.length;
        this.update(bytes);
        yield piece;
      }
    } finally {
      this.finish();
    }
  }

  /** Clears the line, so that results or an error start on a clean one. */
  finish(): void {
    if (this.#drawn) process.stderr.write("\r\x1b[K");
    this.#drawn = false;
  }

  #amount(done: number, now: number): string {
    if (!this.#total || done === 0) return done.toLocaleString("en-US");
    const secondsLeft = Math.ceil((((now - this.#started) / done) * Math.max(0, this.#total - done)) / 1000);
    return `${Math.floor((100 * done) / this.#total)}%, about ${secondsLeft} s left`;
  }
}
