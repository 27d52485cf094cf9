/** Every limit that a caller can meet. docs/limits.md lists them for users. */
export const LIMITS = {
  /** A decide, reward or exposure request. */
  publicBodyBytes: 256 * 1024,
  /** A scenario, or a bulk change of its arms. */
  adminBodyBytes: 10 * 1024 * 1024,
  /** All of a scenario's arms as JSON. With the model, they must fit one isolate twice: see bench/memory.ts. */
  catalogueBytes: 8 * 1024 * 1024,
  /** A context, or one arm's features or payload: leaf values, nesting, and characters of names and text. */
  featureValues: 1_000,
  featureDepth: 8,
  featureCharacters: 16_000,
  /** One decision as it is queued: context, filters and per-request arms together. */
  decisionBytes: 100_000,
  idCharacters: 256,
  nameCharacters: 64,
  arms: 60_000,
  /** Arms passed with one request, and how many of those a scenario remembers. */
  armsPerRequest: 500,
  adoptedArms: 2_000,
  choicesPerDecision: 200,
  scenariosPerRequest: 20,
  eventsPerRequest: 500,
  rewardEvents: 8,
  /** Rewards of one event that one choice keeps, from callers with a key and from those without. */
  rewardsPerChoice: 100,
  keylessRewardsPerChoice: 4,
  /** How many of the latest rewards that were counted but not kept are still recognised if they come again. */
  writeOffs: 10_000,
  /** The size of any reward, which keeps sums of squares finite. */
  rewardMagnitude: 1e12,
  windowSeconds: 7 * 24 * 3600,
  /** One request to import history, and how many separate histories a scenario remembers. */
  importEvents: 5_000,
  importTotals: 100,
  importSources: 10_000,
  /** An evaluation that runs in the service. The command has no such limits. */
  evaluatedChoices: 20_000,
  evaluatedPolicies: 8,
  backupPageBytes: 31 * 2 ** 20,
  scenarios: 1_000,
  keysPerScenario: 20,
  webhooks: 10,
  templates: 100,
  templateBytes: 128 * 1024,
  /** One scenario's storage, under Cloudflare's 10 GB. Past it the oldest decisions go, pending or not. */
  storageBytes: 8 * 2 ** 30,
  /** What one isolate holds: snapshots, and decisions that the queue has not taken yet. */
  snapshotCacheBytes: 64 * 2 ** 20,
  unsentBytes: 8 * 2 ** 20,
  deadLetterBytes: 2 ** 30,
} as const;
