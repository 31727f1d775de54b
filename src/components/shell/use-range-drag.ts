import { useEventListener } from '@vueuse/core'
import { shallowRef, type Ref } from 'vue'
import type { TimeRange } from '../../recording/scope'

/** A shorter drag is a click. */
const LEAST_DRAG_PX = 3
/** In hundredths of the axis. */
const KEY_STEPS = new Map(
  Object.entries({
    ArrowLeft: -1,
    ArrowDown: -1,
    ArrowRight: 1,
    ArrowUp: 1,
    PageDown: -10,
    PageUp: 10,
    Home: -100,
    End: 100,
  }),
)

type Edge = keyof TimeRange
type Grip = Edge | 'both' | 'new'

interface Options {
  track: Readonly<Ref<HTMLElement | null>>
  axis: () => TimeRange
  range: () => TimeRange | undefined
  onSelect: (range: TimeRange | undefined) => void
  onNudge: (range: TimeRange) => void
}

interface RangeDrag {
  draft: Readonly<Ref<TimeRange | undefined>>
  begin: (event: PointerEvent, grip: Grip) => void
  step: (event: KeyboardEvent, edge: Edge) => void
}

const between = (a: number, b: number): TimeRange => ({ start: Math.min(a, b), end: Math.max(a, b) })
const clamp = (value: number, { start, end }: TimeRange): number => Math.min(end, Math.max(start, value))

export function useRangeDrag({ track, axis, range, onSelect, onNudge }: Options): RangeDrag {
  const draft = shallowRef<TimeRange>()
  let drag: { grip: Grip; x: number; from: TimeRange } | undefined

  function timeAt(x: number): number {
    const { left = 0, width = 1 } = track.value?.getBoundingClientRect() ?? {}
    const { start, end } = axis()
    return clamp(start + ((x - left) / width) * (end - start), axis())
  }

  function dragged({ grip, x, from }: NonNullable<typeof drag>, to: number): TimeRange {
    if (grip === 'new') return between(timeAt(x), timeAt(to))
    if (grip !== 'both') return between(from[grip === 'start' ? 'end' : 'start'], timeAt(to))
    const shift = clamp(timeAt(to) - timeAt(x), {
      start: axis().start - from.start,
      end: axis().end - from.end,
    })
    return { start: from.start + shift, end: from.end + shift }
  }

  useEventListener('pointermove', ({ clientX }) => {
    if (drag && (draft.value || Math.abs(clientX - drag.x) >= LEAST_DRAG_PX))
      draft.value = dragged(drag, clientX)
  })
  useEventListener(['pointerup', 'pointercancel'], ({ type }) => {
    // A click beside the range clears it.
    if (drag && type === 'pointerup' && (draft.value || drag.grip === 'new')) onSelect(draft.value)
    drag = draft.value = undefined
  })

  return {
    draft,
    begin({ button, clientX }, grip) {
      if (button === 0) drag = { grip, x: clientX, from: range() ?? axis() }
    },
    step(event, edge) {
      const steps = KEY_STEPS.get(event.key)
      if (steps === undefined) return
      event.preventDefault()
      const { start, end } = axis()
      const from = range() ?? axis()
      const limits = edge === 'start' ? { start, end: from.end } : { start: from.start, end }
      const moved = from[edge] + (steps * (event.shiftKey ? 10 : 1) * (end - start)) / 100
      const report = range() ? onNudge : onSelect
      report({ ...from, [edge]: clamp(moved, limits) })
    },
  }
}
