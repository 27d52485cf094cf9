import { bytesToHex, randomBytes } from "@noble/hashes/utils.js";
import { digester } from "../core/digest.ts";

export function randomSecret(bytes = 24): string {
  return bytesToHex(randomBytes(bytes));
}

/** What is stored in place of a key. Keys are long and random, so a quick hash is enough. */
export const digestOf: (key: string) => string = digester(32);

/** Compares in a time that depends only on the length of `expected`. */
export function sameSecret(expected: string, given: string): boolean {
  let difference = expected.length ^ given.length;
  for (let i = 0; i < expected.length; i++) difference |= expected.charCodeAt(i) ^ given.charCodeAt(i);
  return difference === 0;
}

/** A scenario's key names its scenario, for clients that can send nothing else. */
export function newScenarioKey(scenario: string, secret: string): string {
  return `ebk.${scenario}.${secret}`;
}

export function scenarioOfKey(key: string): string | undefined {
  return /^ebk\.([\w-]+)\.[0-9a-f]+$/.exec(key)?.[1];
}
