import { computed, type ComputedRef } from 'vue'

/** Follows `source`, but keeps its last value while `held`, so a list does not reorder under the pointer. */
export function useSteady<Value>(source: () => Value, held: () => boolean): ComputedRef<Value> {
  return computed((previous) => (held() && previous !== undefined ? previous : source()))
}
