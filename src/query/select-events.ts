import type { Position } from '../recording/event-table'
import type { RecordingData } from '../recording/recording-data'
import { contains, type Scope } from '../recording/scope'
import { Part, type Segment } from '../recording/segment/segment'
import { rootsMatching, writesMatching } from './app-tests'
import { tagsAt } from './event-filter'
import { inTimeOrder } from '../recording/event-scan'
import type { Term } from './fields'
import { caselessMatcher, choiceMatcher, type Matcher, textMatcher, timeMatcher } from './matchers'
import { termsOf } from './query-error'
import { rowTest } from './row-test'

type EventTest = (segment: Segment, first: Position) => (index: number) => boolean

function onKind(part: 'type' | 'stage', matches: Matcher<string>): EventTest {
  return ({ kinds, columns }) => {
    const verdicts = kinds.map((kind) => matches(kind[part]))
    return (index) => verdicts[columns.kinds[index]]
  }
}

function perSubject(segment: Segment, test: (index: number) => boolean): (index: number) => boolean {
  const { subjects } = segment.columns
  const verdicts = new Uint8Array(segment.subjectCount)
  return (index) => (verdicts[subjects[index]] ||= test(index) ? 1 : 2) === 1
}

function onSubject(part: Part, matches: Matcher<string>): EventTest {
  return (segment) =>
    perSubject(segment, (index) => matches(segment.subjectText(segment.columns.subjects[index], part)))
}

function onInstruction(data: RecordingData, term: Term): EventTest {
  const test = rowTest(data, term)
  const verdicts = Uint8Array.from(data.rows, (row) => Number(test(row)))
  return (segment, first) =>
    perSubject(segment, (index) => {
      const row = data.rowAt(first + index)
      return row !== undefined && verdicts[row.index] === 1
    })
}

function either(one: EventTest, other: EventTest): EventTest {
  return (segment, first) => {
    const [a, b] = [one(segment, first), other(segment, first)]
    return (index) => a(index) || b(index)
  }
}

/** A field that events have tests the event; any other tests its instruction. */
function eventTest(data: RecordingData, term: Term): EventTest {
  switch (term.field) {
    case 'event':
      return onKind('type', caselessMatcher(term.values))
    case 'stage':
      return onKind('stage', choiceMatcher('stage', term))
    case 'type':
      return either(onSubject(Part.Type, textMatcher(term)), onInstruction(data, term))
    case 'root': {
      // A root's own events, and the writes that it makes outside any instruction, have its id as their correlation id.
      const roots = rootsMatching(data, term)
      return either(
        onSubject(Part.CorrelationId, (id) => roots.has(id)),
        onInstruction(data, term),
      )
    }
    case 'place': {
      const positions = new Set(writesMatching(data, term).map(({ position }) => position))
      return (_, first) => (index) => positions.has(first + index)
    }
    case 'correlation':
      return onSubject(Part.CorrelationId, textMatcher(term))
    case 'tag': {
      const matches = textMatcher(term)
      return (segment) => (index) => tagsAt(segment, index).some((tag) => matches(String(tag)))
    }
    case 'after':
    case 'before': {
      const matches = timeMatcher(data, term)
      return (segment) => (index) => matches(segment.columns.times[index])
    }
    default:
      return onInstruction(data, term)
  }
}

export function selectEvents(
  data: RecordingData,
  { query = '', range }: Scope & { query?: string },
): Position[] {
  const terms = termsOf(query)
  const prepares = terms.map((term) => eventTest(data, term))
  const found: Position[] = []
  data.table.forEachSegment(range, (segment, first) => {
    const tests = prepares.map((prepare) => prepare(segment, first))
    for (let index = 0; index < segment.count; index++) {
      if (range && !contains(range, segment.columns.times[index])) continue
      let passed = 0
      while (passed < tests.length && tests[passed](index) !== terms[passed].negated) passed++
      if (passed === tests.length) found.push(first + index)
    }
  })
  return inTimeOrder(data, found)
}
