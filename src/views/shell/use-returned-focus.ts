import { nextTick, onBeforeUnmount, type Ref } from 'vue'

/** When a pane closes with the focus in it, the focus goes back to what opened it, or else to the panel. */
export function useReturnedFocus(pane: Readonly<Ref<HTMLElement | null>>): void {
  const opener = document.activeElement
  onBeforeUnmount(async () => {
    if (!pane.value?.contains(document.activeElement)) return
    // What the pane covered is inert until the next tick.
    await nextTick()
    if (opener instanceof HTMLElement) opener.focus({ preventScroll: true })
    if (document.activeElement === document.body)
      document.querySelector('main')?.focus({ preventScroll: true })
  })
}
