import { hmac } from "@noble/hashes/hmac.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import * as v from "valibot";
import { fields } from "../core/input.ts";
import { LIMITS } from "../core/limits.ts";
import { toBytes } from "../core/utf8.ts";
import { type Alert, MONITOR_TITLES, type MonitorName } from "./alert.ts";

function isWebhookAddress(text: string): boolean {
  if (!v.is(v.pipe(v.string(), v.url()), text)) return false;
  const { protocol, hostname, username, password } = new URL(text);
  const local = protocol === "http:" && ["127.0.0.1", "localhost", "[::1]"].includes(hostname);
  return (protocol === "https:" || local) && !username && !password;
}

export const webhookSchema = fields({
  url: v.pipe(
    v.string(),
    v.trim(),
    v.maxLength(2000),
    v.check(isWebhookAddress, "must be an https address with no user name or password in it (or http on 127.0.0.1)"),
  ),
  /** Left out, it hears of every scenario. */
  scenarios: v.optional(
    v.pipe(
      v.array(v.pipe(v.string(), v.maxLength(LIMITS.nameCharacters))),
      v.minLength(1),
      v.maxLength(LIMITS.scenarios),
    ),
  ),
  mute: v.optional(v.array(v.picklist(Object.keys(MONITOR_TITLES) as MonitorName[])), []),
});

export interface Attempt {
  readonly time: string;
  readonly ok: boolean;
  readonly detail: string;
}

export interface Webhook extends v.InferOutput<typeof webhookSchema> {
  readonly id: string;
  readonly secret: string;
  /** Where the console is, for a link. */
  readonly console: string;
  readonly last?: Attempt;
}

/** The address is a secret too, since anyone who has it can post. */
export interface WebhookListing extends Pick<Webhook, "id" | "scenarios" | "mute" | "last"> {
  readonly host: string;
}

const TIMEOUT_MS = 5_000;

export function listingOf({ id, url, scenarios, mute, last }: Webhook): WebhookListing {
  return { id, host: new URL(url).host, scenarios, mute, last };
}

export function hears({ scenarios, mute }: Webhook, { scenario, monitor }: Alert): boolean {
  return (scenarios?.includes(scenario) ?? true) && !mute.includes(monitor);
}

export interface WebhookMessage {
  readonly type: "alert.started" | "alert.ended" | "test";
  readonly text: string;
  readonly alert?: Alert;
}

export function messageOf(alert: Alert, { console }: Webhook): WebhookMessage {
  const heading = `${MONITOR_TITLES[alert.monitor]} in ${alert.scenario}`;
  if (alert.ended) {
    return { type: "alert.ended", text: `Resolved: ${heading}${alert.subject ? ` (${alert.subject})` : ""}.`, alert };
  }
  return {
    type: "alert.started",
    text: `${heading}. ${alert.message} ${console}/#/scenarios/${alert.scenario}`,
    alert,
  };
}

/** Posts one signed message. A redirect is a failure, so that a message goes nowhere but where the owner said. */
export async function send(
  { url, secret }: Webhook,
  id: string,
  message: WebhookMessage,
  now: number,
): Promise<Attempt> {
  // Field names come from visitors, and to Slack `<!channel>` is a command.
  const text = message.text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
  const body = JSON.stringify({ ...message, text, mrkdwn: false, unfurl_links: false });
  const timestamp = String(Math.floor(now / 1000));
  const headers = {
    "content-type": "application/json",
    "edgebandit-id": id,
    "edgebandit-timestamp": timestamp,
    "edgebandit-signature": bytesToHex(hmac(sha256, toBytes(secret), toBytes(`${id}.${timestamp}.${body}`))),
  };
  const time = new Date(now).toISOString();
  try {
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    const response = await fetch(url, { method: "POST", headers, body, redirect: "manual", signal });
    await response.body?.cancel();
    return { time, ok: response.ok, detail: `it answered ${response.status}` };
  } catch {
    return { time, ok: false, detail: `it could not be reached within ${TIMEOUT_MS / 1000} seconds` };
  }
}
