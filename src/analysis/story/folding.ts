// What a real app does all the time, and lists leave out or fold.
import type { Milliseconds } from '../../model/clock'
import type { RootRow } from '../../recording/app-rows'

const IN_PASSING =
  /^(?:(?:mouse|pointer)(?:over|out|enter|leave|move)|focus(?:in|out)?|blur|scroll(?:end)?|wheel|touchmove)$/

const TYPING = /^(?:key|(?:before)?input$|composition)/
const LONGEST_PAUSE: Milliseconds = 2000

/** A navigation that did nothing, or a hover, a scroll or a move of the focus that sent nothing. */
export function isPassing({ kind, trigger, instructions, senders, writes }: RootRow): boolean {
  if (kind === 'navigation') return instructions.length + writes.length === 0
  return kind === 'interaction' && senders.length === 0 && IN_PASSING.test(trigger ?? '')
}

/** Roots with one key may be folded together. Only those that started nothing have one. */
function keyOf({ kind, trigger, target, callSource, instructions, senders }: RootRow): string | undefined {
  if (instructions.length + senders.length > 0) return undefined
  if (kind === 'timer') return `timer ${target} ${callSource?.file}:${callSource?.line}`
  return kind === 'interaction' ? `${TYPING.test(trigger ?? '') ? 'typing' : 'using'} ${target}` : undefined
}

/** Gathers the ticks of a timer, and the keystrokes or clicks that follow each other on one element, into runs. */
export function runsOf(roots: readonly RootRow[]): RootRow[][] {
  const runs: RootRow[][] = []
  const latest = new Map<string | undefined, RootRow[]>()
  let lastAct: RootRow | undefined
  for (const root of roots) {
    const key = keyOf(root)
    const run = latest.get(key)
    const follows = lastAct && run?.at(-1) === lastAct && root.start - lastAct.start <= LONGEST_PAUSE
    if (key && run && (root.kind === 'timer' || follows)) run.push(root)
    else {
      runs.push([root])
      latest.set(key, runs[runs.length - 1])
    }
    if (root.kind === 'interaction') lastAct = root
  }
  return runs
}
