import { copyEvent } from '../../capture/copy-event'
import type { CopiedEvent } from '../../model/events'
import { NO_LIMITS } from '../../capture/copy-value'
import { redactEvent, roleOf } from '../../redaction/redact-event'
import { NAME_HINT } from '../../redaction/names'
import { type RedactionRules, Redactor } from '../../redaction/redactor'
import { EventWriter } from './event-writer'
import { Tag } from './format'
import { valueCount } from './kind'
import { Part, Segment } from './segment'

const LONGEST_NAME = 200

/** The same events under today's rules, one segment for each. A segment with nothing to remove is returned itself. */
export function redactedSegments(segments: readonly Segment[], rules?: RedactionRules): Segment[] {
  const redactor = new Redactor(rules)
  const passes = segments.map((segment) => ({
    version: redactor.known.version,
    segment: redactSegment(segment, redactor),
  }))
  // A value may stand in one segment, and be named as a secret only in a later one.
  return passes.map(({ version, segment }) =>
    version === redactor.known.version ? segment : redactSegment(segment, redactor),
  )
}

/** Decodes only the events that have a doubtful string, so a clean segment costs little more than its text. */
export function redactSegment(segment: Segment, redactor: Redactor): Segment {
  const changed = new Map<number, CopiedEvent>()
  const copyAt = (index: number): CopiedEvent =>
    changed.get(index) ?? copyEvent(segment.event(index), NO_LIMITS)
  for (let version = -1; version !== redactor.known.version;) {
    version = redactor.known.version
    for (const index of doubtfulEvents(segment, redactor)) {
      const event = copyAt(index)
      const redacted = redactEvent(event, redactor)
      if (redacted !== event) changed.set(index, redacted)
    }
    if (changed.size === 0) return segment
  }
  const writer = new EventWriter()
  for (let index = 0; index < segment.count; index++)
    writer.write(copyAt(index), segment.columns.times[index], '', 0)
  return new Segment(writer.segment.finish())
}

function doubtfulEvents(segment: Segment, redactor: Redactor): number[] {
  const { reader, columns, kinds } = segment
  const isDoubtful = (text: string): boolean =>
    redactor.value(text) !== text ||
    (text.length < LONGEST_NAME && (redactor.hasKeys || NAME_HINT.test(text)) && redactor.mayBeSecret(text))
  const kindTexts = new Set(columns.kindTexts)
  const strings = flags(
    columns.stringEnds.length,
    (number) => !kindTexts.has(number) && isDoubtful(reader.cut(number)),
  )
  const doubtfulKinds = kinds.map(({ text }) =>
    (JSON.parse(text) as unknown[]).flat(2).some((part) => typeof part === 'string' && isDoubtful(part)),
  )
  const doubtfulSubjects = flags(
    segment.subjectCount,
    (subject) =>
      [0, 1, 2].some((part) => strings[columns.subjectTexts[subject * 3 + part]]) ||
      roleOf(segment.subjectText(subject, Part.Type)) !== undefined,
  )
  const { hasNumbers } = redactor.known
  const readsBodies = strings.includes(1) || hasNumbers
  const shapes: (boolean | undefined)[] = []

  function hasDoubtfulValue(index: number): boolean {
    reader.offset = columns.offsets[index]
    for (let left = valueCount(segment.kindAt(index).fields); left > 0; left--) {
      const tag = reader.tag()
      const { operand } = reader
      if (tag === Tag.Float) reader.offset += 8
      else if (tag === Tag.String && strings[operand]) return true
      else if (tag === Tag.Integer && hasNumbers && redactor.value(operand) !== operand) return true
      else if (tag === Tag.Object && (shapes[operand] ??= reader.keysOf(operand).some(isDoubtful)))
        return true
      left += reader.childCount(tag)
    }
    return false
  }

  const events = flags(
    segment.count,
    (index) =>
      doubtfulKinds[columns.kinds[index]] ||
      doubtfulSubjects[columns.subjects[index]] === 1 ||
      (readsBodies && hasDoubtfulValue(index)),
  )
  const found: number[] = []
  for (let at = events.indexOf(1); at >= 0; at = events.indexOf(1, at + 1)) found.push(at)
  return found
}

/** This is several times quicker than `Uint8Array.from`, which goes through an iterator. */
function flags(length: number, test: (index: number) => boolean): Uint8Array {
  const result = new Uint8Array(length)
  for (let index = 0; index < length; index++) if (test(index)) result[index] = 1
  return result
}
