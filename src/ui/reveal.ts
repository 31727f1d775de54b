import { unrefElement, type MaybeElementRef } from '@vueuse/core'

/** Takes the eye and the keyboard to the list that a click has just narrowed. */
export function reveal(target: MaybeElementRef): void {
  const element = unrefElement(target)
  element?.focus({ preventScroll: true })
  element?.scrollIntoView({ block: 'start' })
}
