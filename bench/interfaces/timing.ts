import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { ADMIN_KEY } from "../../test/support/caller.ts";
import { median } from "../support/load.ts";

export interface Cost {
  readonly ms: number;
  readonly cpuMs: number;
  readonly megabytes: number;
}

const REPORT_USAGE =
  'data:text/javascript,process.on("exit",()=>console.error(JSON.stringify(process.resourceUsage())))';

/** What one run of Node with these arguments costs. */
export async function node(...words: string[]): Promise<Cost> {
  const started = performance.now();
  const { stderr } = await promisify(execFile)(process.execPath, ["--import", REPORT_USAGE, ...words], {
    env: { ...process.env, ADMIN_KEY },
    maxBuffer: 2 ** 28,
  });
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(stderr.slice(stderr.lastIndexOf("{")));
  return { ms: performance.now() - started, cpuMs: (userCPUTime + systemCPUTime) / 1000, megabytes: maxRSS / 1024 };
}

export function edgebandit(...words: string[]): Promise<Cost> {
  return node("dist/cli/main.js", ...words);
}

/** The median milliseconds of each job. They take turns, so that a busy spell slows them alike. */
export async function race(jobs: readonly (() => Promise<unknown>)[], rounds: number, warmUp = 0): Promise<number[]> {
  const times = jobs.map((): number[] => []);
  for (let round = -warmUp; round < rounds; round++) {
    for (const [i, job] of jobs.entries()) {
      const started = performance.now();
      await job();
      if (round >= 0) times[i].push(performance.now() - started);
    }
  }
  return times.map(median);
}

export function figure(value: number): string {
  return value.toLocaleString("en-US", { maximumFractionDigits: value < 10 ? 2 : 0 });
}

/** A time, the time that it is compared with, and their ratio. */
export function beside(ours: number, bare: number): string[] {
  return [figure(ours), figure(bare), (ours / bare).toFixed(2)];
}
