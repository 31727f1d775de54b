import { NO_LIMITS } from './capture'
import { EventEncoder } from './event-encoder'
import type { RedactionRules } from './redaction'
import { Segment } from './segment'

/** The same events under today's rules, one segment for each. A segment with nothing to remove is returned itself. */
export function redactedSegments(
  segments: readonly Segment[],
  rules?: RedactionRules,
  { trustMarks = true } = {},
): Segment[] {
  const encoder = new EventEncoder({ limits: NO_LIMITS, redact: rules })
  return segments.map((segment) => {
    for (let index = 0; index < segment.count; index++)
      encoder.add(segment.event(index), segment.columns.times[index])
    const redacted = new Segment(encoder.finish())
    return trustMarks && redacted.data.text === segment.data.text ? segment : redacted
  })
}
