import { useTimeoutFn } from '@vueuse/core'
import { computed, ref, shallowRef, watch } from 'vue'
import type { InstructionBar } from '../analysis/shared/instruction-bar'
import type { RowAnchor, RowMode, TimelinePage, TimelineViewport } from '../analysis/timeline/timeline'
import type { TimeRange } from '../recording/scope'
import { keptWithin, lengthOf, padded, shifted } from '../ui/time-window'
import { useLoggerStore } from './logger'
import { usePacedQuestion } from './paced-question'
import { definePanelStore } from './panel-store'
import { useTraitsStore } from './traits'
import { useUrlParameter, useUrlStore } from './url'

/** Browsers limit how often the URL may change, so it is written once a gesture rests. */
export const URL_DELAY_MS = 200
const RELEASE_DELAY_MS = 1500
const SCROLL_STEP = 10

export const useTimelineStore = definePanelStore('timeline', () => {
  const logger = useLoggerStore()
  const url = useUrlStore()
  const rowsParameter = useUrlParameter('rows', 'auto')
  const mode = computed<RowMode>({
    get: () => (['detail', 'fit'] as const).find((name) => name === rowsParameter.value) ?? 'auto',
    set: (value) => (rowsParameter.value = value),
  })

  const traits = useTraitsStore()
  const groupParameter = useUrlParameter('group')
  /** An ordinary app is grouped unless the user says otherwise. */
  const byRoot = computed({
    get: () =>
      Boolean(traits.all?.roots) && (groupParameter.value || (traits.pipeline ? 'none' : 'root')) === 'root',
    set: (value) => (groupParameter.value = value ? 'root' : 'none'),
  })

  const gesture = shallowRef<TimeRange>()
  /** Where the view stands still though the user chose no range. `pinned`, it stays when the pointer leaves. */
  const held = shallowRef<TimeRange>()
  let pinned = false
  const chosen = computed(() => gesture.value ?? url.range)
  const range = computed(() => chosen.value ?? held.value)
  const following = computed(() => logger.live && !range.value)

  const selected = computed(() => url.instruction ?? url.read('row'))
  /** The instruction that the view was fitted to, and grows with until the user moves it. */
  let framed: string | undefined

  const lines = ref(20)
  const scroll = ref(0)
  const top = shallowRef<number | RowAnchor>(0)
  const tail = ref<number>()
  const since = ref<number>()

  const page = usePacedQuestion(
    'timeline',
    (): TimelineViewport => ({
      range: range.value,
      tail: following.value ? tail.value : undefined,
      top: following.value ? 'end' : top.value,
      mode: mode.value,
      lines: lines.value,
      since: since.value,
      selected: selected.value,
      byRoot: byRoot.value,
    }),
    { every: 250 },
  )
  const view = computed(() => {
    if (range.value) return lengthOf(range.value) > 0 ? range.value : padded(range.value)
    return page.data ? padded(page.data.range) : undefined
  })

  function adopt(answer: TimelinePage | null | undefined): void {
    if (!answer) return
    const asked = page.answered?.top
    if (following.value || (typeof top.value !== 'number' && typeof asked === 'object'))
      scroll.value = answer.top
    else scroll.value = answer.fit ? 0 : Math.max(0, Math.min(scroll.value, answer.total - lines.value))
    if (typeof asked === 'object' && JSON.stringify(asked) === JSON.stringify(top.value))
      top.value = answer.top
    if (following.value) tail.value = answer.tail
    else since.value ??= answer.extent.end
  }
  watch(() => page.data, adopt)

  function scrollTo(row: number): void {
    hold(true)
    scroll.value = row
    top.value = Math.round(row / SCROLL_STEP) * SCROLL_STEP
  }

  function hold(pin = false): void {
    cancelRelease()
    pinned ||= pin
    if (!following.value || !page.data) return
    held.value = view.value
    top.value = scroll.value
    since.value = page.data.extent.end
  }

  // The delay lets the pointer cross from the rows to the state below them, or to "N new".
  const { start: releaseSoon, stop: cancelRelease } = useTimeoutFn(
    () => {
      if (!pinned && !chosen.value && !logger.paused) held.value = since.value = undefined
    },
    RELEASE_DELAY_MS,
    { immediate: false },
  )

  watch(
    () => logger.paused,
    (paused) => (paused ? hold() : releaseSoon()),
  )

  /** Lets in the new rows that the user has moved on to. */
  function admitView(): void {
    if (!view.value || !page.data) return
    since.value = Math.max(since.value ?? -Infinity, Math.min(view.value.end, page.data.extent.end))
  }

  let isWhole = false
  const {
    start: saveSoon,
    stop: cancelSave,
    isPending: saving,
  } = useTimeoutFn(
    async () => {
      // Zooming all the way out clears the range, or the other panels would stop following a live recording.
      await url.setRange(isWhole ? undefined : gesture.value, 'replace')
      if (saving.value) return
      held.value = isWhole ? gesture.value : undefined
      gesture.value = undefined
    },
    URL_DELAY_MS,
    { immediate: false },
  )

  function zoomTo(next: TimeRange, anchor?: RowAnchor): void {
    if (!page.data) return
    framed = undefined
    hold(true)
    const { extent } = page.data
    gesture.value = keptWithin(next, extent)
    isWhole = gesture.value.start <= extent.start && gesture.value.end >= extent.end
    if (anchor) top.value = anchor
    admitView()
    saveSoon()
  }

  function forget(): void {
    cancelSave()
    pinned = false
    gesture.value = held.value = since.value = undefined
    top.value = scroll.value = 0
  }
  watch(() => logger.recordingId, forget)
  watch([() => url.range?.start, () => url.range?.end], () => gesture.value || forget())

  /** Stands still at a view that a link gives. */
  function holdAt(linked: TimeRange): void {
    hold(true)
    held.value = linked
    admitView()
  }

  function follow(): void {
    forget()
    void url.setRange(undefined, 'replace')
  }

  function showAll(): void {
    if (page.data) zoomTo(padded(page.data.extent), { time: page.data.extent.start, line: 0 })
  }

  const isOnScreen = (index: number): boolean =>
    index >= scroll.value - 1 && index < scroll.value + lines.value

  /** The selection that is yet to be brought onto the screen. One that is drawn already moves nothing. */
  const sought = ref(selected.value)
  watch(selected, (next) => {
    const { rows = [], fit } = page.data ?? {}
    const drawn = rows.some(({ id, index }) => id === next && (fit || isOnScreen(index)))
    sought.value = drawn ? undefined : next
    framed = next
    if (next) hold(true)
  })
  watch([sought, () => page.data?.selected], ([id, bar]) => bar && bar.id === id && showInstruction(bar))

  watch(
    () => page.data?.selected,
    (bar) => {
      if (bar && bar.id === framed && !chosen.value && held.value && bar.end > held.value.end)
        showInstruction(bar)
    },
  )

  function showInstruction(bar: InstructionBar): void {
    sought.value = undefined
    framed = bar.id
    hold(true)
    if (!chosen.value) held.value = padded(bar, 0.5, 0.5)
    admitView()
    if (view.value && bar.start <= view.value.end && bar.end >= view.value.start) {
      top.value = { id: bar.id, time: bar.start, line: Math.floor(lines.value / 2) }
    }
  }

  /** Brings an instant, and the rows that began just before it, onto the screen. */
  function showInstant(time: number): void {
    framed = undefined
    hold(true)
    if (!view.value || !page.data) return
    const { start, end } = view.value
    const anchor = { time, line: Math.floor(lines.value * 0.6) }
    if (time < start || time > end) {
      const next = shifted(view.value, time - start - (end - start) * (time < start ? 0.8 : 0.2))
      if (chosen.value) zoomTo(next)
      else held.value = keptWithin(next, page.data.extent)
      top.value = anchor
    } else if (!page.data.fit) {
      const isAway = ({ index, start }: { index: number; start: number }): boolean =>
        index < scroll.value ? start > time : !isOnScreen(index) && start <= time
      if (page.data.rows.some(isAway)) top.value = anchor
    }
    if (time > (since.value ?? Infinity)) admitView()
  }

  return {
    page,
    view,
    mode,
    byRoot,
    selected,
    lines,
    scroll,
    following,
    scrollTo,
    since,
    hold,
    holdAt,
    releaseSoon,
    zoomTo,
    follow,
    showAll,
    showInstant,
  }
})
