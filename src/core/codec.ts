import { Decoder, Encoder, ExtensionCodec } from "@msgpack/msgpack";

/** An array type's position here is its tag in stored data: only ever append. */
const ARRAY_TYPES = [Float64Array, Float32Array, Int32Array, Uint32Array, Int16Array, Uint16Array, Int8Array] as const;

const extensionCodec = new ExtensionCodec();
ARRAY_TYPES.forEach((ArrayType, type) => {
  extensionCodec.register({
    type,
    encode: (value) =>
      value instanceof ArrayType ? new Uint8Array(value.buffer, value.byteOffset, value.byteLength) : null,
    // The copy aligns the numbers, and frees them from the bytes they came in.
    decode: (bytes) => new ArrayType(new Uint8Array(bytes).buffer),
  });
});

/**
 * Plain data to bytes: objects, lists, strings, numbers and typed arrays. Fields that are undefined are left out.
 * Users' text must not be an object's key ("__proto__" is refused): keep it in lists, or as JSON text.
 */
export function pack(value: unknown, expectedBytes = 2048): Uint8Array {
  return new Encoder({ extensionCodec, ignoreUndefined: true, initialBufferSize: expectedBytes }).encodeSharedRef(
    value,
  );
}

/** The reverse of `pack`. A Uint8Array in the result is a view of `bytes`; other arrays are copies. */
export function unpack<Value>(bytes: Uint8Array): Value {
  return new Decoder({ extensionCodec }).decode(bytes) as Value;
}
