import { entryOf } from '../../model/collections'
import type { TimedEvent } from '../import/event'
import { numbered } from '../import/made-events'
import type { RecordingHints } from '../import/recording-header'
import { LimitError, LIMITS } from '../reading/limits'
import { recordOf } from '../reading/spellings'
import type { Warnings } from '../reading/warnings'
import { foreignEvents } from './foreign-span'
import { attributesFrom, type OtlpSpan, otlpSpanFrom, textIn } from './otlp-span'
import { ownEvents, ownIdOf } from './own-span'

const keyOf = (traceId: string, spanId: string | undefined): string => `${traceId}-${spanId}`

/** The spans of a file. They come in any order, children mostly first, so all are read before any is converted. */
export class OtlpImport {
  /** The fewest events that the spans so far can give. */
  private leastEvents = 0

  private readonly spans = new Map<string, OtlpSpan>()
  private service: string | undefined
  private repeated = 0

  constructor(
    private readonly warnings: Warnings,
    private readonly hints: RecordingHints,
  ) {}

  setResource(resource: unknown): void {
    this.service = textIn({ attributes: attributesFrom(recordOf(resource).attributes) }, 'service.name')
  }

  /** Returns why the record cannot be used, if it cannot. */
  add(record: unknown): string | undefined {
    const span = otlpSpanFrom(record, this.service, this.warnings)
    if (typeof span === 'string') return span
    const key = keyOf(span.traceId, span.spanId)
    // A sender that retries may deliver a span twice.
    if (this.spans.has(key)) this.repeated++
    else this.leastEvents += isPart(span) ? 1 : 2
    this.spans.set(key, span)
    if (this.leastEvents > LIMITS.events) throw new LimitError(this.warnings.words, 'events')
    return undefined
  }

  *instructions(): Generator<TimedEvent[]> {
    const { spans, warnings } = this
    if (this.repeated > 0) warnings.note(warnings.words.repeatedSpans(this.repeated))
    const parts = new Map<OtlpSpan, OtlpSpan[]>()
    const ids = new Map<OtlpSpan, string>()
    const taken = new Set<string>()
    for (const [key, span] of spans) {
      const { attributes } = span
      const [parent, own] = [this.parentOf(span), ownIdOf(span)]
      if (own === undefined && parent && belongsTo(span, parent)) entryOf(parts, parent, () => []).push(span)
      // The span of one of our roots is no instruction.
      else if (own !== undefined || !attributes.has('frontcpu.root.id')) {
        const id = taken.has(own ?? span.spanId) ? key : (own ?? span.spanId)
        taken.add(id)
        ids.set(span, id)
      }
      const isUnfinished = attributes.has('frontcpu.instruction.unfinished')
      this.hints.hear(
        attributes.get('frontcpu.source'),
        isUnfinished ? span.end : undefined,
        attributes.get('frontcpu.instruction.reloaded_at'),
      )
    }
    for (const [span, id] of [...ids].sort(([a], [b]) => a.start - b.start)) {
      const parent = this.parentOf(span)
      const events =
        ownIdOf(span) === undefined
          ? foreignEvents(span, id, parent, parent && ids.get(parent))
          : ownEvents(span, id, (whole) => parts.get(whole) ?? [])
      yield numbered(id, events)
    }
  }

  private parentOf(span: OtlpSpan): OtlpSpan | undefined {
    const parent = this.spans.get(keyOf(span.traceId, span.parentSpanId))
    return parent === span ? undefined : parent
  }
}

const isPart = ({ attributes }: OtlpSpan): boolean =>
  attributes.has('frontcpu.stage') || attributes.has('frontcpu.phase')

/** Whether the span is a stage, a request or a phase of one of our instructions, and so not an instruction itself. */
function belongsTo(span: OtlpSpan, parent: OtlpSpan): boolean {
  return isPart(span) || (span.kind === 'CLIENT' && (ownIdOf(parent) !== undefined || isPart(parent)))
}
