import { useEventListener } from '@vueuse/core'
import { nextTick, watch, type Ref } from 'vue'

/** When the side pane opens or closes, the cards flow anew. This keeps what was last clicked where it was. */
export function useKeptPlace(panel: Readonly<Ref<HTMLElement | null>>, paneIsOpen: () => boolean): void {
  let clicked: WeakRef<Element> | undefined
  useEventListener(panel, 'click', ({ target }) => (clicked = new WeakRef(target as Element)), {
    capture: true,
  })
  watch(paneIsOpen, async () => {
    const anchor = clicked?.deref()
    if (!anchor?.isConnected) return
    const { top } = anchor.getBoundingClientRect()
    await nextTick()
    if (anchor.isConnected) panel.value?.scrollBy(0, anchor.getBoundingClientRect().top - top)
  })
}
