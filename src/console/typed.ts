export function pretty(value: unknown): string {
  return value === undefined ? "" : JSON.stringify(value, null, 2);
}

/** What a person typed as JSON; nothing if they left it empty. */
export function typedJson<Value>(text: string, what: string): Value | undefined {
  try {
    return text.trim() === "" ? undefined : JSON.parse(text);
  } catch (error) {
    throw new Error(`${what} must be JSON: ${(error as Error).message}`);
  }
}

/** The names in a list that was typed with commas or on separate lines. */
export function typedList(text: string): string[] {
  return text.split(/[,\n]/).flatMap((name) => name.trim() || []);
}
