import type { Milliseconds } from '../../model/clock'
import type { RootRow, RootTiming } from '../../recording/app-rows'
import type { RecordingData } from '../../recording/recording-data'
import type { Fault } from '../fault'
import type { Rule } from '../rule'

const LONGEST_TO_PAINT: Milliseconds = 200
const EARLIER_ROOTS = 20

/** The page took long to show anything after an input. */
export const slowInteraction: Rule = {
  kind: 'slow-interaction',
  severity: 'warning',
  lacks: ({ timing }) => (timing ? undefined : { missing: 'timing' }),
  inspect: ({ data }) => ({
    root: (root) =>
      root.timing && isSlow(root.timing) && !isQueued(data, root, root.timing)
        ? describe(root, root.timing)
        : undefined,
  }),
}

/** Where script took less than half of the time, and would have been quick enough alone, the machine was busy. */
function isSlow({ toPaint, handlerTime, scripts }: RootTiming): boolean {
  const scriptTime = Math.max(
    handlerTime,
    scripts.reduce((sum, { duration }) => sum + duration, 0),
  )
  return toPaint > LONGEST_TO_PAINT && scriptTime >= Math.min(LONGEST_TO_PAINT, toPaint / 2)
}

/** It only waited behind another interaction, which is the one to name. */
function isQueued({ app }: RecordingData, root: RootRow, { handlerTime }: RootTiming): boolean {
  if (handlerTime > LONGEST_TO_PAINT) return false
  return app.roots
    .slice(Math.max(0, root.index - EARLIER_ROOTS), root.index + EARLIER_ROOTS)
    .some(
      ({ start, timing }) =>
        timing !== null &&
        isSlow(timing) &&
        timing.handlerTime > handlerTime &&
        start < root.start + (root.timing?.toPaint ?? 0) &&
        start + timing.toPaint > root.start,
    )
}

function describe(root: RootRow, { inputDelay, handlerTime, toPaint, scripts }: RootTiming): Fault {
  const script = scripts.at(0)
  const name = script?.functionName ?? script?.invoker
  const isHeldUp = inputDelay > handlerTime && inputDelay > toPaint / 2
  return {
    variant: name ? 'slowScript' : 'slowHandler',
    remedy: isHeldUp ? 'slowBeforeHandler' : 'slowHandler',
    rows: [],
    actors: [root],
    callSource: script?.source ?? root.callSource,
    facts: {
      toPaint: { ms: toPaint },
      handlerTime: { ms: handlerTime },
      ...(script && name && { script: name, scriptTime: { ms: script.duration } }),
    },
    cost: toPaint,
    moments: [
      { row: root, time: root.start, step: 'input' },
      { row: root, time: root.start + inputDelay, step: 'handlerBegan' },
      { row: root, time: root.start + inputDelay + handlerTime, step: 'handlerEnded' },
      { row: root, time: root.start + toPaint, step: 'painted', fault: true },
    ],
  }
}
