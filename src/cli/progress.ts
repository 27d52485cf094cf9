import type { TextFile } from "../offline/text-file.ts";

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

  update(done: number, note = ""): void {
    const now = Date.now();
    if (now < this.#due) return;
    const { isTTY, columns } = process.stderr;
    this.#due = now + (isTTY ? TERMINAL_INTERVAL_MS : LOG_INTERVAL_MS);
    const line = `${this.#label}: ${this.#amount(done, now)} ${note}`.trimEnd();
    process.stderr.write(isTTY ? `\r\x1b[K${line.slice(0, (columns || 80) - 1)}` : `${line}\n`);
    this.#drawn = isTTY;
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

/** The same file, which shows how far each reading of it has come. */
export function withProgress(file: TextFile): TextFile {
  async function* stream(): AsyncGenerator<Uint8Array> {
    const progress = new Progress("Reading", file.size);
    let read = 0;
    try {
      for await (const bytes of file.stream()) {
        read += bytes.length;
        progress.update(read);
        yield bytes;
      }
    } finally {
      progress.finish();
    }
  }
  return { ...file, stream };
}
