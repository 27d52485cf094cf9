import * as v from "valibot";
import { pack, unpack } from "../core/codec.ts";
import type { Pack } from "./pack.ts";
import type { Report } from "./report.ts";
import { countSchema, packSchema, reportSchema, timeSchema } from "./shapes.ts";

/** Messages can wait for days, through deploys, so each states its format. */
const FORMAT = 1;

/** What travels on the queue. One with nothing in it is a marker: its return shows how far the queue has come. */
export interface Message {
  readonly scenario: string;
  readonly epoch: number;
  /** When it was first offered to the queue. */
  readonly sent: number;
  readonly pack?: Pack;
  readonly reports?: readonly Report[];
  /** Choices that this isolate had to drop while the queue was refusing messages. */
  readonly lost?: number;
}

export function encodeMessage(message: Message): Uint8Array {
  const packed = message.pack ? message.pack.heads.length + message.pack.details.length : 0;
  return pack({ format: FORMAT, ...message }, 384 + packed);
}

const envelopeSchema = v.object({ format: v.literal(FORMAT), scenario: v.string() });

const messageSchema = v.object({
  ...envelopeSchema.entries,
  epoch: countSchema,
  sent: timeSchema,
  pack: v.optional(packSchema),
  reports: v.optional(v.array(reportSchema)),
  lost: v.optional(countSchema),
});

/** Whose message this is, or "" if this version cannot tell. */
export function scenarioOfMessage(bytes: Uint8Array): string {
  try {
    return v.parse(envelopeSchema, unpack(bytes)).scenario;
  } catch {
    return "";
  }
}

/** What passes here is stored and read again days later, so a message that is not whole is refused now. */
export function decodeMessage(bytes: Uint8Array): Message {
  const message = unpack(bytes);
  if (!v.is(messageSchema, message)) throw new Error("The message is not in a format that this version reads.");
  return message as Message;
}
