import type { RootRow } from '../../recording/app-rows'

const IN_PASSING =
  /^(?:(?:mouse|pointer)(?:over|out|enter|leave|move)|focus(?:in|out)?|blur|scroll(?:end)?|wheel|touchmove)$/

/** A navigation that did nothing, or a hover, a scroll or a move of the focus that sent nothing. */
export function isPassing({ kind, trigger, instructions, senders, writes }: RootRow): boolean {
  if (kind === 'navigation') return instructions.length + writes.length === 0
  return kind === 'interaction' && senders.length === 0 && IN_PASSING.test(trigger ?? '')
}
