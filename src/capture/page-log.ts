import { realClock } from '../model/clock'
import { newIdPrefix } from '../model/unique-id'
import { EventLog } from './event-log'

const events = /* @__PURE__ */ new EventLog(realClock)

export function log(): EventLog | undefined {
  return events.active()
}

let idPrefix: string | undefined
let idsGiven = 0

/** Unique across reloads and tabs. */
export function nextId(): string {
  return idOf(nextSerial())
}

export function nextSerial(): number {
  return ++idsGiven
}

export function idOf(serial: number): string {
  return (idPrefix ??= newIdPrefix()) + serial
}
