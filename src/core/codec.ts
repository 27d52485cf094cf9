import { Decoder, Encoder, ExtensionCodec } from "@msgpack/msgpack";

/** An array type's position here, counted from 1, is its tag in stored data: only ever append. */
const ARRAY_TYPES = [Float64Array, Float32Array, Int32Array, Uint32Array, Int16Array, Uint16Array, Int8Array] as const;
/** Tried first, so that a patch takes the place of its array. */
const PATCH = 0;

interface Patching {
  readonly patches?: ReadonlyMap<unknown, Uint8Array>;
  readonly apply?: (patch: Uint8Array) => Float64Array;
}

export function bytesOf({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array {
  return new Uint8Array(buffer, byteOffset, byteLength);
}

const extensionCodec = new ExtensionCodec<Patching>();
extensionCodec.register({
  type: PATCH,
  encode: (value, { patches }) => patches?.get(value) ?? null,
  decode(patch, _, { apply }) {
    if (!apply) throw new Error("A patch came without the array that it changes.");
    return apply(patch);
  },
});
ARRAY_TYPES.forEach((ArrayType, index) => {
  extensionCodec.register({
    type: index + 1,
    encode: (value) => (value instanceof ArrayType ? bytesOf(value) : null),
    // The copy aligns the numbers, and frees them from the bytes they came in.
    decode: (bytes) => new ArrayType(new Uint8Array(bytes).buffer),
  });
});

/**
 * Plain data to bytes: objects, lists, strings, numbers and typed arrays. Fields that are undefined are left out.
 * Users' text must not be an object's key ("__proto__" is refused): keep it in lists, or as JSON text.
 * An array that has one of the `patches` is written as that.
 */
export function pack(value: unknown, expectedBytes = 2048, patches?: Patching["patches"]): Uint8Array {
  const options = { extensionCodec, context: { patches }, ignoreUndefined: true, initialBufferSize: expectedBytes };
  return new Encoder<Patching>(options).encodeSharedRef(value);
}

/** The reverse of `pack`. A Uint8Array in the result is a view of `bytes`; other arrays are copies. */
export function unpack<Value>(bytes: Uint8Array, apply?: Patching["apply"]): Value {
  return new Decoder<Patching>({ extensionCodec, context: { apply } }).decode(bytes) as Value;
}
