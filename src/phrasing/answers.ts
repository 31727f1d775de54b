import { FEWEST_FOR_PERCENTILES } from '../model/statistics'
import { NETWORK_PHASES } from '../model/trace-event'
import type { Activity, Share } from '../analysis/instruction/activities'
import type { Holder } from '../analysis/instruction/blocking'
import type { Diagnosis, Failure } from '../analysis/instruction/diagnosis'
import type { InstructionRef } from '../analysis/shared/instruction-bar'
import { exactly as term } from '../query/print'
import { formatCount, formatDuration, formatNumber, formatPercent } from './figures'
import { requestName } from './request-name'
import { scriptName } from './roots'
import { code, figure, listOf, paragraph, type Part, sayIn, type Sentence, textOf } from './sentence'
import { nameOf, word } from './voice'

const say = sayIn('instruction')

/** From this many times the median on, an instruction is called slow. */
const SLOW_RATIO = 1.5

export interface Answer {
  question: 'stuck' | 'interrupted' | 'rollback' | 'failed' | 'cancelled' | 'slow' | 'blocked'
  text: Sentence
}

const duration = (ms: number): Part => figure(formatDuration(ms))
export const link = ({ id, type }: InstructionRef): Part => ({ text: type || id, instruction: id })

export const pauseReason = (reason: string): string =>
  reason === 'offline' ? word('instruction.offline') : reason

/** Completes "It was …": "waiting for task:42". */
export function describeActivity(activity: Activity): Sentence {
  switch (activity.kind) {
    case 'resource': {
      const resources = activity.resources.map((text) => ({ text, query: term('resource', text) }))
      return resources.length > 0
        ? say('doing.resource', { resources: listOf(resources) })
        : say('doing.someResource')
    }
    case 'phase': {
      if (activity.stale) return say('doing.stale')
      const known = NETWORK_PHASES.some((phase) => phase === activity.phase)
      return known
        ? say(`doing.phase.${activity.phase}`)
        : say('doing.otherPhase', { phase: code(activity.phase) })
    }
    case 'request':
      return activity.request.url
        ? say('doing.request', { request: code(requestName(activity.request)) })
        : say('doing.someRequest')
    case 'stage':
      return say(`doing.stage.${activity.stage}`)
    case 'main-thread':
      return activity.script
        ? say('doing.inScript', { script: code(scriptName(activity.script)) })
        : say('doing.mainThread')
    case 'paused':
      return say('doing.paused', { reason: { text: pauseReason(activity.reason) } })
    default:
      return say(`doing.${activity.kind}`)
  }
}

const doingOf = ({ doing }: Holder): Sentence | undefined =>
  doing && doing.kind !== 'unknown' ? describeActivity(doing) : undefined

function explain(activity: Activity, { blocking: { holder, soleHolder } }: Diagnosis): Sentence {
  const waiting = describeActivity(activity)
  if (activity.kind !== 'resource' || !holder) return waiting
  const held = say(soleHolder ? 'heldBy' : 'heldLongestBy', { waiting, holder: link(holder) })
  const doing = doingOf(holder)
  return doing ? say('whichWas', { held, doing }) : held
}

function took({ instruction, median, runs }: Diagnosis): Sentence {
  const total = instruction.end - instruction.start
  const time = duration(total)
  if (instruction.partial || instruction.status === 'interrupted') return say('slow.atLeast', { time })
  if (instruction.status === 'in-flight') return say('slow.soFar', { time })
  if (instruction.status === 'cancelled') return say('slow.cancelledAfter', { time })
  if (!median) return say('slow.took', { time })
  const type = { text: instruction.type, query: term('type', instruction.type) }
  const ratio = total / median
  const slots = {
    time,
    type,
    median: duration(median),
    ratio: figure(`${formatNumber(ratio)}×`),
  }
  const compared = say(
    ratio >= SLOW_RATIO ? 'slow.slower' : ratio > 1 / SLOW_RATIO ? 'slow.usual' : 'slow.faster',
    slots,
  )
  return runs < FEWEST_FOR_PERCENTILES
    ? paragraph([compared, say('slow.fewRuns', { runs: figure(String(runs)) })])
    : compared
}

function whySlow(diagnosis: Diagnosis): Sentence[] {
  const { instruction, causes, retries } = diagnosis
  const spent = ({ activity, time }: Share, rank: number): Sentence =>
    say(rank === 0 ? 'slow.spent' : 'slow.alsoSpent', {
      time: duration(time),
      share: { text: formatPercent(time / (instruction.end - instruction.start)) },
      doing: explain(activity, diagnosis),
    })
  const retried = retries > 0 ? [say('slow.retried', { count: figure(formatCount(retries)) }, retries)] : []
  return [took(diagnosis), ...causes.map(spent), ...retried]
}

function whereStuck(diagnosis: Diagnosis, { activity, time }: Share): Sentence[] {
  const state = diagnosis.instruction.status === 'interrupted' ? 'interrupted' : 'running'
  if (activity.kind === 'unknown') return [say(`stuck.${state}Unknown`)]
  const where = say(`stuck.${state}`, { time: duration(time), doing: explain(activity, diagnosis) })
  if (activity.kind !== 'phase' || !activity.request.url) return [where]
  return [where, say('stuck.request', { request: code(requestName(activity.request)) })]
}

function whyFailed({ reasonClass, message, request, supersededBy }: Failure): Sentence[] {
  if (supersededBy) return [say('failure.supersededBy', { winner: link(supersededBy) })]
  const sentences = [say(`failure.${reasonClass}`)]
  if (request?.url && request.status !== null && request.status >= 400) {
    const status = figure(String(request.status))
    sentences.push(say('failure.answered', { request: code(requestName(request)), status }))
  } else if (request?.url && request.phase) {
    const phase = figure(nameOf('phase', request.phase))
    sentences.push(say('failure.stoppedIn', { request: code(requestName(request)), phase }))
  }
  return message ? [...sentences, say('failure.message', { message: code(message) })] : sentences
}

function whatWasUndone({ onScreen, reapplied }: NonNullable<Diagnosis['rollback']>): Sentence[] {
  return [
    onScreen === null ? say('rollback.unknownTime') : say('rollback.onScreen', { time: duration(onScreen) }),
    ...(reapplied.length > 0 ? [say('rollback.reapplied', { later: listOf(reapplied.map(link)) })] : []),
  ]
}

function whoBlocked({ blocking, knowsWaits, causes, crowd, instruction }: Diagnosis): Sentence[] {
  const { direct, missing, root, rootIsCut, chain, skipped, slotHolders, heldUp } = blocking
  const sentences: Sentence[] = []
  if (root) {
    const depth = chain.length + skipped - 1
    const doing = doingOf(root)
    const slots = { root: link(root), depth: figure(formatCount(depth)) }
    if (depth > 1 || direct.length > 1)
      sentences.push(say('blocked.behind', { blockers: listOf(direct.map(link)) }))
    sentences.push(say(depth > 1 ? 'blocked.root' : 'blocked.rootIsDirect', slots))
    if (doing) sentences.push(say('blocked.rootDid', { time: duration(root.held), doing }))
    if (rootIsCut) sentences.push(say('blocked.rootIsCut'))
  }
  if (missing > 0) sentences.push(say('blocked.missing', { count: figure(formatCount(missing)) }, missing))
  if (slotHolders.length > 0) sentences.push(say('blocked.slots', { holders: listOf(slotHolders.map(link)) }))
  if (crowd.length > 0) {
    const types = crowd.map(({ type, count }) => ({
      text: `${formatCount(count)} × ${type}`,
      query: term('type', type),
    }))
    sentences.push(say('blocked.crowd', { crowd: listOf(types) }))
  }
  // An ordinary app has no queue, so there the question is asked only if it has an answer.
  if (sentences.length === 0 && instruction.kind === null) {
    const waited = causes.some(({ activity }) => ['resource', 'slot', 'queue'].includes(activity.kind))
    sentences.push(say(knowsWaits && !waited ? 'blocked.nobody' : 'blocked.unknown'))
  }
  if (heldUp.count > 0) {
    const more = heldUp.count - heldUp.first.length
    const waiters = [
      ...heldUp.first.map(link),
      ...(more > 0 ? [{ text: textOf(say('blocked.more', { count: figure(formatCount(more)) })) }] : []),
    ]
    sentences.push(say('blocked.heldUp', { waiters: listOf(waiters) }))
  }
  return sentences
}

/** The questions that apply to an instruction, the most pressing first, each answered in plain sentences. */
export function answersOf(diagnosis: Diagnosis): Answer[] {
  const { instruction, stuck, failure, rollback } = diagnosis
  const answers: Answer[] = []
  const add = (question: Answer['question'], sentences: Sentence[]): void =>
    void (sentences.length > 0 && answers.push({ question, text: paragraph(sentences) }))
  if (stuck) add(instruction.status === 'interrupted' ? 'interrupted' : 'stuck', whereStuck(diagnosis, stuck))
  if (failure && rollback) add('rollback', [...whyFailed(failure), ...whatWasUndone(rollback)])
  else if (failure) add(instruction.status === 'cancelled' ? 'cancelled' : 'failed', whyFailed(failure))
  add('slow', whySlow(diagnosis))
  add('blocked', whoBlocked(diagnosis))
  return answers
}
