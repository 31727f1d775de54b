import type { Facts, Fault } from './finding'

/**
 * What each fault says in English. `{first}` is the instruction at fault, `{second}` the first that it
 * harmed. The dashboard's messages take these as they are, so `getFindings` and the screen agree.
 */
export const SENTENCES = {
  staleRead:
    '{first} read {resource} before {second} changed it, but landed {late} after it and put the old value back.',
  staleResult:
    '{first} was dispatched before {second}, but its result landed on {resource} {late} after the newer one.',
  clobbered:
    'The rollback of {first} restored a snapshot taken before {second}, and erased that later update.',
  clobberedByLatest:
    '{first} was superseded, but rolled back only after {second} was applied, and erased that later update.',
  lateEcho: '{first} timed out and was rolled back, but the server applied it and pushed the change.',
  lateResponse: '{first} timed out and was rolled back, but the server answered {status} {late} later.',
  ranTwice: '{first} was dispatched once but ran {times} times.',
  ranTwiceInFrontCpu: '{first} was dispatched once, but front-cpu ran it {times} times.',
  endedTwice: '{first} ended {times} times.',
  sharedId: '{times} dispatches of {first} have the same instruction id.',
  resent: '{first} made {times} attempts at {request}, although the server may have applied the first.',
  stuckRunning: '{first} has not ended after {age}. Its type usually takes {usual}.',
  stuckWaiting: '{first} is still queued after {age}. Its type usually takes {usual}.',
  stuckAlone: '{first} has not ended after {age}, and no instruction of its type has.',
  leak: 'Attempt {attempt} of a request by {first} never completed, failed or was cancelled.',
  convoy: '{first} held {resource} for {held} and made {waiters} instructions wait {total} in all.',
  longConvoy:
    '{first} held {resource} for {held} and made over {waiters} instructions wait over {total} in all.',
} as const

export function factsOf({ rows: [first, second], resource, facts }: Fault): Facts {
  const name = ({ type, id }: typeof first): string => type || id
  return {
    first: name(first),
    ...(second && { second: name(second) }),
    ...(resource && { resource }),
    ...facts,
  }
}

export function summaryOf(fault: Fault): string {
  const facts = factsOf(fault)
  return SENTENCES[fault.variant].replace(/\{(\w+)\}/g, (_, name: string) => {
    const fact = facts[name] ?? ''
    return typeof fact === 'object' ? `${Number(fact.ms.toFixed(fact.ms < 10 ? 2 : 0))} ms` : String(fact)
  })
}
