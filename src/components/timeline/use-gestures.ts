import { useEventListener } from '@vueuse/core'
import { shallowRef, type Ref, type ShallowRef } from 'vue'
import type { TimeRange } from '../../recording/scope'
import { lengthOf, shifted, zoomed } from '../../ui/time-window'
import { type Geometry, ROW_PX } from './geometry'

const CLICK_SLOP_PX = 4
const LINE_PX = 16

export interface Point {
  x: number
  y: number
}

export interface GestureHandlers {
  move(view: TimeRange, around?: Point): void
  scroll(row: number): void
  scrub(time: number): void
  click(point: Point): void
}

interface Drag {
  kind: 'scrub' | 'select' | 'pan'
  from: Point
  geometry: Geometry
  moved?: boolean
  sideways?: boolean
}

/**
 * Mouse, pen and touch on the chart, in the plot's coordinates: a drag pans, or scrubs on the ruler, or with
 * Shift selects a range; a pinch or Ctrl + wheel zooms. Vertical scrolling is left to the browser.
 */
export function useGestures(
  surface: Readonly<Ref<HTMLElement | null>>,
  plot: Readonly<Ref<HTMLElement | null>>,
  geometry: () => Geometry,
  on: GestureHandlers,
): { pointer: ShallowRef<Point | undefined>; selection: ShallowRef<TimeRange | undefined> } {
  const pointer = shallowRef<Point>()
  const selection = shallowRef<TimeRange>()
  const touches = new Map<number, Point>()
  let drag: Drag | undefined
  let pinch: { geometry: Geometry; middle: number; spread: number } | undefined

  function pointOf({ clientX, clientY }: MouseEvent): Point {
    const { left = 0, top = 0 } = plot.value?.getBoundingClientRect() ?? {}
    return { x: clientX - left, y: clientY - top }
  }
  function fingers(): { middle: number; spread: number } {
    const [a, b] = touches.values()
    return { middle: (a.x + b.x) / 2, spread: Math.max(1, Math.hypot(a.x - b.x, a.y - b.y)) }
  }
  const draggedBy = ({ view, width }: Geometry, pixels: number, range = view): TimeRange =>
    shifted(range, (-pixels / width) * lengthOf(range))

  useEventListener(surface, 'pointerdown', (event) => {
    if (event.button !== 0) return
    const from = pointOf(event)
    touches.set(event.pointerId, from)
    surface.value?.setPointerCapture(event.pointerId)
    pinch = touches.size === 2 ? { geometry: geometry(), ...fingers() } : undefined
    const kind = event.shiftKey ? 'select' : from.y < 0 && from.x >= 0 ? 'scrub' : 'pan'
    drag = touches.size > 1 ? undefined : { kind, from, geometry: geometry() }
    if (drag?.kind === 'scrub') on.scrub(geometry().time(from.x))
  })

  useEventListener(surface, 'pointermove', (event) => {
    const point = pointOf(event)
    if (touches.has(event.pointerId)) touches.set(event.pointerId, point)
    pointer.value = touches.size === 0 && event.pointerType !== 'touch' ? point : undefined
    if (pinch) {
      const { middle, spread } = fingers()
      const scaled = zoomed(pinch.geometry.view, pinch.spread / spread, pinch.geometry.time(pinch.middle))
      on.move(draggedBy(pinch.geometry, middle - pinch.middle, scaled), { x: middle, y: point.y })
    }
    if (!drag) return
    const [across, down] = [point.x - drag.from.x, point.y - drag.from.y]
    if (!(drag.moved ||= Math.hypot(across, down) > CLICK_SLOP_PX)) return
    const time = geometry().time(Math.max(0, Math.min(geometry().width, point.x)))
    if (drag.kind === 'scrub') on.scrub(time)
    else if (drag.kind === 'select') {
      const other = drag.geometry.time(Math.max(0, drag.from.x))
      selection.value = { start: Math.min(time, other), end: Math.max(time, other) }
    } else {
      // A drag straight up or down must not set the time range of every panel.
      if ((drag.sideways ||= Math.abs(across) > CLICK_SLOP_PX)) on.move(draggedBy(drag.geometry, across))
      if (event.pointerType !== 'touch') on.scroll(drag.geometry.scroll - down / ROW_PX)
    }
  })

  useEventListener(surface, ['pointerup', 'pointercancel'], (event) => {
    if (event.type === 'pointerup' && drag) {
      if (selection.value) on.move(selection.value, drag.from)
      else if (!drag.moved && drag.kind === 'pan') on.click(drag.from)
    }
    touches.delete(event.pointerId)
    drag = pinch = selection.value = undefined
  })
  useEventListener(surface, 'pointerleave', () => (pointer.value = undefined))

  useEventListener(
    surface,
    'wheel',
    (event) => {
      const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : LINE_PX
      const point = pointOf(event)
      if (event.ctrlKey || event.metaKey) {
        // A trackpad's pinch comes as many small deltas, and a wheel's notch as one large one.
        const factor = Math.exp(Math.max(-40, Math.min(40, event.deltaY * unit)) / 100)
        on.move(zoomed(geometry().view, factor, geometry().time(Math.max(0, point.x))), point)
      } else if (event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
        on.move(draggedBy(geometry(), -(event.deltaX || event.deltaY) * unit))
      } else return
      event.preventDefault()
    },
    { passive: false },
  )

  return { pointer, selection }
}
