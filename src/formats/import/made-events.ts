import type { ProvokeMode } from '../../model/app-events'
import type { EpochMilliseconds, Milliseconds } from '../../model/clock'
import type { CPUEvent } from '../../model/events'
import type { TraceEdge, TraceEvent } from '../../model/trace-event'
import { definedOf } from '../request-traits'
import type { TimedEvent } from './event'

export type InstructionIds = Pick<CPUEvent, 'instructionId' | 'instructionType' | 'correlationId'>

/** The payload of the event that says how far an unfinished instruction reached. */
export const LAST_SEEN = { name: 'last seen' }

const NETWORK = { tags: ['network'] }

/** The same file gives the same ids each time that it is opened. */
export function numbered(prefix: string, events: TimedEvent[]): TimedEvent[] {
  events.forEach((event, index) => (event.eventId = `${prefix}-${index + 1}`))
  return events
}

export function networkEvent(
  ids: InstructionIds,
  eventType: string,
  timestamp: number,
  payload: object,
): TimedEvent {
  return {
    eventType,
    timestamp,
    ...ids,
    pipelineStage: 'EX',
    instructionStatus: 'executing',
    payload,
    metadata: NETWORK,
  }
}

export function provokedEvents(
  ids: InstructionIds,
  requestId: string,
  mode: ProvokeMode,
  delay: Milliseconds,
  end: EpochMilliseconds,
): TimedEvent[] {
  return [
    networkEvent(ids, 'provoke.applied', end - delay, { requestId, mode }),
    networkEvent(ids, 'provoke.applied', end, { requestId, mode, delay }),
  ]
}

export class TraceBuilder {
  readonly events: TimedEvent[] = []
  private readonly originKey: string
  private spans = 0

  constructor(
    private readonly ids: InstructionIds,
    private readonly requestId: string,
    url: string,
    private readonly start: EpochMilliseconds,
    private readonly attempt = 1,
  ) {
    this.originKey = URL.canParse(url)
      ? new URL(url).origin.replace(/^null$/, `${url.split(':', 1)[0]}:`)
      : ''
  }

  /** With no end it is left open. `length` is finer than a difference of epoch times. */
  phase(phase: string, start: EpochMilliseconds, end?: EpochMilliseconds, length?: Milliseconds): void {
    const spanId = ++this.spans
    if (phase !== 'TTFB') {
      this.edge(phase, 'START', spanId, start)
      if (end !== undefined) this.edge(phase, 'END', spanId, end)
    } else if (end !== undefined) {
      this.edge(phase, 'SINGLE', spanId, end, { waitNs: Math.round((length ?? end - start) * 1e6) })
    }
  }

  end(terminal: string, time: EpochMilliseconds, details: Partial<TraceEvent>): void {
    this.edge(terminal, 'SINGLE', 0, time, definedOf(details))
  }

  private edge(
    phase: string,
    edge: TraceEdge,
    spanId: number,
    time: number,
    more?: Partial<TraceEvent>,
  ): void {
    const { requestId, attempt, originKey, events } = this
    const monotonicNs = Math.round((time - this.start) * 1e3) * 1e3
    const place = { spanId, phaseInstance: 0, sequence: events.length, monotonicNs }
    const connection = { originKey, connectionGeneration: 0, source: 'imported' } as const
    const payload: TraceEvent = {
      schemaVersion: 1,
      requestId,
      attempt,
      phase,
      edge,
      ...place,
      ...connection,
      ...more,
    }
    events.push(networkEvent(this.ids, 'network.phase', time, payload))
  }
}
