/**
 * A plain copy of an object literal. When most objects from one literal outlive a garbage collection, as a batch of
 * decisions does, V8 makes all later ones in its old space, where they keep all that they point to alive.
 * It does not do that to copies. This is quick for up to four shapes of object.
 */
export function young<Plain extends object>(literal: Plain): Plain {
  return { ...literal };
}
