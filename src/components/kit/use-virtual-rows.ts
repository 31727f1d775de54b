import { observeElementOffset, useVirtualizer } from '@tanstack/vue-virtual'
import { computed, ref, type ComputedRef, type Ref } from 'vue'

/** Browsers cap an element's height (Firefox near 17 million pixels), so a longer list scrolls faster. */
const TALLEST_PX = 8_000_000
export const OVERSCAN = 8

interface VirtualRows {
  height: ComputedRef<number>
  scrollTop: Ref<number>
  rows: ComputedRef<{ index: number; top: number }[]>
}

export function useVirtualRows(
  scroller: Readonly<Ref<HTMLElement | null>>,
  count: () => number,
  rowHeight: number,
  headerHeight: number,
): VirtualRows {
  const scrollTop = ref(0)
  const offset = ref(0)
  const height = computed(() => Math.min(count() * rowHeight, TALLEST_PX))

  const virtualizer = useVirtualizer<HTMLElement, HTMLElement>(
    computed(() => ({
      count: count(),
      getScrollElement: () => scroller.value,
      estimateSize: () => rowHeight,
      overscan: OVERSCAN,
      observeElementOffset: (instance, report) =>
        observeElementOffset(instance, (top, scrolling) => {
          const room = (scroller.value?.clientHeight ?? 0) - headerHeight
          const stretch = height.value > room ? (count() * rowHeight - room) / (height.value - room) : 1
          scrollTop.value = top
          offset.value = top * stretch
          report(offset.value, scrolling)
        }),
    })),
  )

  const rows = computed(() =>
    virtualizer.value
      .getVirtualItems()
      .map(({ index, start }) => ({ index, top: start - offset.value + scrollTop.value })),
  )
  return { height, scrollTop, rows }
}
