// What is left out to keep a recording bounded is counted, and told once a second and before any flush.
import type { Milliseconds } from '../../model/clock'
import type { EventPayloads } from '../../model/events'
import { ownTimeout } from '../../model/own-timeout'
import { ambientSink } from '../ambient'
import { nobody } from '../event-log'
import { log } from '../page-log'

type Skipped = EventPayloads['source.skipped']

const TOLD_EVERY: Milliseconds = 1000
const MAX_LATE_WRITES = 50

const counts: Skipped[] = []
const lateWrites = /* @__PURE__ */ new Set<{ recordSkipped(): void }>()
let cancelTelling: (() => void) | undefined

export function countSkipped(source: string, what: Skipped['what']): void {
  const skipped = counts.find((other) => other.source === source && other.what === what)
  if (skipped) skipped.count++
  else counts.push({ source, what, count: 1 })
  tellSoon()
}

export const hasRoomForLater = (): boolean => lateWrites.size < MAX_LATE_WRITES

/** Returns whether the place will be asked for its last write, so that its recorded value ends up true. */
export function recordLater(place: { recordSkipped(): void }): boolean {
  if (!hasRoomForLater() && !lateWrites.has(place)) return false
  lateWrites.add(place)
  tellSoon()
  return true
}

function tellSoon(): void {
  if (cancelTelling) return
  const timer = ownTimeout(tell, TOLD_EVERY)
  const undo = ambientSink()?.beforeFlush?.(tell)
  cancelTelling = () => {
    clearTimeout(timer)
    undo?.()
  }
}

function tell(): void {
  cancelTelling?.()
  cancelTelling = undefined
  for (const place of lateWrites) place.recordSkipped()
  for (const skipped of counts.splice(0)) log()?.emit(nobody('EX'), 'source.skipped', skipped)
  lateWrites.clear()
}
