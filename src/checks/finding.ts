import type { ProvokeSettings } from '../model/app-events'
import type { CallSource } from '../model/call-source'
import type { EpochMilliseconds, Milliseconds } from '../model/clock'
import type { Job } from '../model/job'
import type { RecordingData } from '../recording/recording-data'
import { type Example, exampleOf, groupKeyOf } from './example'
import { actorsOf, type Facts, type Fault, type Severity } from './fault'
import { evidenceOf } from './proofs'
import type { FindingKind } from './rule'
import { type CheckResult, type FindingScope, scan, scanInSlices } from './scan'
import { type Doubt, doubtsOf, isIdle } from './verdict'
import words from '../words/en/checks'
import doubtWords from '../words/en/doubts'

export type { Facts, Severity, Variant } from './fault'
export type { FindingKind } from './rule'

export interface Finding {
  /** The same whenever this occurrence is found. */
  id: string
  /** Shared by the occurrences that one change would fix. */
  group: string
  kind: FindingKind
  severity: Severity
  summary: string
  /** What happened, a line for each step, with the time since the first. */
  evidence: string[]
  /** Code stands between backticks. */
  fix: string
  /** The line that one would edit: the app's own, of the faulty write, else of the request, else of the handler. */
  callSource?: CallSource
  /** The app's calls, from the handler to the request or the write, where more than one is known. */
  callChain?: CallSource[]
  /** When it went wrong. */
  time: EpochMilliseconds
  /** The instruction at fault, then those it harmed. Empty where only a root is to blame. */
  instructionIds: string[]
  rootIds: string[]
  /** A pipeline's resource, or the name of a place. */
  resource?: string
  /** The time that was lost, for the faults that cost time. */
  cost?: Milliseconds
  /** It rests on something that was worked out rather than recorded. */
  inferred: boolean
  /** Provoking brought it out. `repeat` is the call that provokes in the same way. */
  provoked?: ProvokeSettings & { repeat: string }
}

/** A check for which the recording lacks data. With `partly` it ran, but can have missed faults. */
export interface SkippedCheck {
  kind: FindingKind
  severity: Severity
  partly: boolean
  reason: string
}

/** All that a verdict rests on. */
export interface Checked {
  findings: Finding[]
  skipped: SkippedCheck[]
  doubts: Doubt[]
}

/** A recording to check. `recording` is its id, if the dev server kept it. */
export interface CheckedPart extends FindingScope {
  data: RecordingData
  recording?: string
}

/** Errors first, the most harmful kind first; within a kind the costliest, then the earliest. */
export function findingsOf(data: RecordingData, scope?: FindingScope): Finding[] {
  return findingsAmong(data, scan(data, scope))
}

export function skippedChecksOf(data: RecordingData, scope?: FindingScope): SkippedCheck[] {
  return skippedAmong(scan(data, scope))
}

/** Checks a recording without holding the thread. */
export function checkRecording({ data, recording, ...scope }: CheckedPart, job: Job): Promise<Checked> {
  return scanInSlices(data, scope, job, (results) => ({
    findings: findingsAmong(data, results),
    skipped: skippedAmong(results),
    doubts: doubtsOf(data, results, scope).map((doubt) => ({ ...doubt, recording })),
  }))
}

/** Checks the recordings of several pages, each alone: what two tabs do at once is no race within either. */
export async function checkTogether(parts: readonly CheckedPart[], job: Job): Promise<Checked> {
  const all: Checked[] = []
  for (const part of parts) all.push(await checkRecording(part, job))
  const active = all.find(({ doubts }) => !doubts.some(isIdle))
  return {
    findings: all.flatMap(({ findings }) => findings).sort(errorsFirst),
    skipped: (active ?? all.at(0))?.skipped ?? [],
    doubts: all.flatMap(({ doubts }) => doubts).filter((doubt) => !active || !isIdle(doubt)),
  }
}

/** Whether a finding fails a run that fails on that severity. */
export const fails = ({ severity }: Finding, failOn: Severity = 'error'): boolean =>
  severity === 'error' || failOn === 'warning'

export function doubtInEnglish({ reason, facts = {}, recording }: Doubt): string {
  return (recording ? `Recording ${recording}: ` : '') + filled(doubtWords[reason], facts)
}

const errorsFirst = (a: Finding, b: Finding): number =>
  Number(b.severity === 'error') - Number(a.severity === 'error')

function skippedAmong(results: CheckResult[]): SkippedCheck[] {
  return results.flatMap(({ kind, severity, ran, missing }) =>
    missing ? [{ kind, severity, partly: ran === 'partly', reason: words.missing[missing] }] : [],
  )
}

function findingsAmong(data: RecordingData, results: CheckResult[]): Finding[] {
  const findings = results.flatMap(({ kind, severity, faults }) =>
    faults
      .toSorted((a, b) => (b.cost ?? 0) - (a.cost ?? 0) || actorsOf(a)[0].start - actorsOf(b)[0].start)
      .map((fault) => findingOf(data, kind, fault.severity ?? severity, fault)),
  )
  return findings.sort(errorsFirst)
}

function findingOf(data: RecordingData, kind: FindingKind, severity: Severity, fault: Fault): Finding {
  const example = exampleOf(data, kind, fault)
  const { callSource, callChain, cost, provoked } = example
  const resource = fault.resource ?? fault.place?.name
  return {
    id: example.findingId,
    group: groupKeyOf(fault),
    kind,
    severity,
    ...inEnglish(example),
    ...(callSource && { callSource: { ...callSource } }),
    ...(callChain.length > 0 && { callChain: callChain.map((frame) => ({ ...frame })) }),
    time: example.faultTime,
    instructionIds: fault.rows.map(({ id }) => id),
    rootIds: example.rootIds,
    ...(resource !== undefined && { resource }),
    ...(cost !== null && { cost }),
    inferred: example.inferred,
    ...(provoked && { provoked: { ...provoked, repeat: `frontcpu.provoke(${JSON.stringify(provoked)})` } }),
  }
}

function inEnglish(example: Example): Pick<Finding, 'summary' | 'evidence' | 'fix'> {
  const { variant, remedy, facts, lanes, moments } = example
  const nameAt = (lane: number): string => {
    const { type, id } = lanes[lane]
    const twins = lanes.filter((other) => other.type === type).sort((a, b) => a.start - b.start)
    return twins.length > 1 && type ? `${type} (${'ABCDEF'[twins.indexOf(lanes[lane])]})` : type || id
  }
  return {
    summary: filled(words.sentence[variant], facts),
    evidence: example.proof
      ? evidenceOf(example.proof)
      : moments.map(
          ({ lane, time, step }) =>
            `+${inMilliseconds(time - moments[0].time)} ${filled(words.step[step], { ...facts, name: nameAt(lane) })}`,
        ),
    fix: filled(words.remedy[remedy], facts),
  }
}

const inMilliseconds = (ms: Milliseconds): string => `${Number(ms.toFixed(ms < 10 ? 2 : 0))} ms`

function filled(template: string, facts: Facts): string {
  return template.replace(/\{(\w+)\}/g, (_, name: string) => {
    const fact = facts[name] ?? ''
    return typeof fact === 'object' ? inMilliseconds(fact.ms) : String(fact)
  })
}
