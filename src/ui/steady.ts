import { useCurrentElement, useElementHover } from '@vueuse/core'
import { computed, type ComputedRef } from 'vue'

/** A pointer that has not moved for this long was left there, and aims at nothing. */
export const AIMING_MS = 2000

/** Follows `source`, but keeps its last value while `held`, so a list does not reorder under the pointer. */
export function useSteady<Value>(source: () => Value, held: () => boolean): ComputedRef<Value> {
  return computed((previous) => (held() && previous !== undefined ? previous : source()))
}

/** Holds `source` while the pointer is on the component's root element. */
export function useSteadyUnderPointer<Value>(source: () => Value): ComputedRef<Value> {
  const hovered = useElementHover(useCurrentElement<HTMLElement>())
  return useSteady(source, () => hovered.value)
}
