import type { Milliseconds } from '../model/clock'
import { TIMED_STAGES, type TimedStage } from '../model/events'
import { NETWORK_PHASES } from '../model/trace-event'
import { conflictWaitOf } from '../recording/conflict-waits'
import { INSTRUCTION_FIELDS, type QueriedFieldName, textsOf } from '../recording/instruction-fields'
import { isProvokedFailure } from '../recording/provoked-failure'
import type { RecordingData } from '../recording/recording-data'
import { pathTypeOf } from '../recording/request-meaning'
import { totalPhaseTime } from '../recording/request-row'
import { currentStage, type InstructionRow, isOptimistic, stagesOf, waitOf } from '../recording/row'
import { rootsMatching, rowsInFindings, writersOf, writesMatching } from './app-tests'
import { filterByKind } from '../recording/event-scan'
import { phaseField, type Term } from './fields'
import {
  caselessMatcher,
  choiceMatcher,
  type Matcher,
  numberMatcher,
  textMatcher,
  timeMatcher,
  urlMatcher,
  wordMatcher,
} from './matchers'

export type RowTest = (row: InstructionRow) => boolean

/** Its time in SCH so far; where a source tells only of conflicts, their waits. */
export function queryWait(data: RecordingData, row: InstructionRow): Milliseconds | null {
  const inQueue = waitOf(row, data.endOf(row))
  return !inQueue && row.conflicts.length > 0 ? conflictWaitOf(data, row) : inQueue
}

/** Gives the stage that an unfinished instruction is in, or that a finished one spent the most time in. */
function mainStage(row: InstructionRow): TimedStage | null {
  if (row.end === null) return currentStage(row)
  const stages = stagesOf(row)
  return (
    stages && TIMED_STAGES.reduce((longest, stage) => (stages[stage] > stages[longest] ? stage : longest))
  )
}

function on<Value>(read: (row: InstructionRow) => Value | null, matches: Matcher<Value>): RowTest {
  return (row) => matches(read(row))
}

function onAny<Value>(
  read: (row: InstructionRow) => readonly (Value | null)[],
  matches: Matcher<Value>,
): RowTest {
  return (row) => read(row).some(matches)
}

function hasEvent(data: RecordingData, isWanted: (eventType: string, stage: string) => boolean): RowTest {
  const found = new Uint8Array(data.rows.length)
  for (const position of filterByKind(data, isWanted)) {
    const row = data.rowAt(position)
    if (row) found[row.index] = 1
  }
  return (row) => found[row.index] === 1
}

function statusTest(data: RecordingData, matches: Matcher<string>): RowTest {
  const [inFlight, interrupted, partial] = ['inflight', 'interrupted', 'partial'].map(matches)
  return (row) =>
    matches(row.status) ||
    (inFlight && data.isInFlight(row)) ||
    (interrupted && data.isInterrupted(row)) ||
    (partial && row.partial)
}

function stageTest(data: RecordingData, matches: Matcher<string>): RowTest {
  const passedInterrupt = matches('INT') ? hasEvent(data, (_, stage) => stage === 'INT') : undefined
  return (row) => matches(mainStage(row)) || (passedInterrupt?.(row) ?? false)
}

function wordTest(matches: Matcher<string>): RowTest {
  return (row) =>
    matches(row.type) ||
    matches(row.error) ||
    matches(row.rollbackReason) ||
    matches(row.id) ||
    matches(row.correlationId) ||
    row.requests.some(({ url, error }) => matches(url) || matches(error))
}

function typeTest(term: Term): RowTest {
  const matches = textMatcher(term)
  // Reading the requests is slow, so it is skipped for a value that cannot match a method and a path.
  const mayBePath = term.values.some((value) => /^[A-Z]+[ *]|^\*/.test(value))
  return (row) => matches(row.type) || (mayBePath && matches(pathTypeOf(row)))
}

function declaredTest(name: QueriedFieldName, term: Term): RowTest {
  const { read, format } = INSTRUCTION_FIELDS[name]
  if (format === 'duration' || format === 'count')
    return on((row) => (read(row) ?? null) as number | null, numberMatcher(term))
  return onAny(
    (row) => textsOf(read(row)),
    format === 'choice' ? choiceMatcher(name, term) : textMatcher(term),
  )
}

const among =
  (rows: ReadonlySet<unknown>): RowTest =>
  (row) =>
    rows.has(row)

/** Whether a row has one of the term's values; negation is left to the caller. */
export function rowTest(data: RecordingData, term: Term): RowTest {
  const { field } = term
  switch (field) {
    case null:
      return wordTest(wordMatcher(term))
    case 'type':
      return typeTest(term)
    case 'root': {
      const roots = rootsMatching(data, term)
      return (row) => roots.has(row.rootId)
    }
    case 'place':
      return among(writersOf(data, writesMatching(data, term)))
    case 'finding':
      return among(rowsInFindings(data, term))
    case 'optimistic':
      return on((row) => String(isOptimistic(row)), choiceMatcher(field, term))
    case 'provoked':
      return on((row) => String(isProvokedFailure(data, row)), choiceMatcher(field, term))
    case 'url':
      return onAny((row) => row.requests.map(({ url }) => url), urlMatcher(term))
    case 'event':
      return hasEvent(data, caselessMatcher(term.values))
    case 'status':
      return statusTest(data, choiceMatcher(field, term))
    case 'stage':
      return stageTest(data, choiceMatcher(field, term))
    case 'wait':
      return on((row) => queryWait(data, row), numberMatcher(term))
    case 'http':
      return onAny((row) => row.requests.map(({ status }) => status), numberMatcher(term))
    case 'after':
    case 'before':
      return on((row) => row.start, timeMatcher(data, term))
    default: {
      const phase = NETWORK_PHASES.find((name) => phaseField(name) === field)
      if (!phase) return declaredTest(field as QueriedFieldName, term)
      return on((row) => totalPhaseTime(row.requests, phase), numberMatcher(term))
    }
  }
}
