import type { Milliseconds } from '../../model/clock'
import type { RootRow, RootTiming } from '../../recording/app-rows'
import type { RecordingData } from '../../recording/recording-data'
import type { Fault } from '../fault'
import type { Rule } from '../rule'

/** Script may hold the page this long on a use of a control or two, as when code is first compiled. */
const MAX_HELD: Milliseconds = 200
const MAX_SLOW_USES = 2
const MAX_HELD_ONCE: Milliseconds = 1_000
const MAX_EARLIER_ROOTS = 2_000
const MAX_NEAR_ROOTS = 20

/** Script held the page after an input: for long on three uses of one control, or for very long once. */
export const slowInteraction: Rule = {
  kind: 'slow-interaction',
  severity: 'warning',
  lacks: ({ timing }) => (timing ? undefined : { missing: 'timing' }),
  inspect: ({ data }) => ({
    root: (root) => (root.timing && isSlow(data, root) ? describe(root, root.timing) : undefined),
  }),
}

function heldFor({ timing }: RootRow): Milliseconds {
  const scriptTime = timing?.scripts.reduce((sum, { duration }) => sum + duration, 0)
  return Math.min(timing?.toPaint ?? 0, Math.max(timing?.handlerTime ?? 0, scriptTime ?? 0))
}

function isSlow(data: RecordingData, root: RootRow): boolean {
  const isHeld = (one: RootRow): boolean => heldFor(one) > MAX_HELD && !isQueued(data, one)
  if (!isHeld(root)) return false
  const earlier = data.app.roots.slice(Math.max(0, root.index - MAX_EARLIER_ROOTS), root.index)
  return (
    heldFor(root) > MAX_HELD_ONCE ||
    earlier.filter((other) => other.target === root.target && isHeld(other)).length >= MAX_SLOW_USES
  )
}

/** It only waited behind another interaction, which is the one to name. */
function isQueued({ app }: RecordingData, root: RootRow): boolean {
  const { handlerTime, toPaint } = root.timing as RootTiming
  if (handlerTime > MAX_HELD) return false
  return app.roots
    .slice(Math.max(0, root.index - MAX_NEAR_ROOTS), root.index + MAX_NEAR_ROOTS)
    .some(
      ({ start, timing }) =>
        timing !== null &&
        timing.handlerTime > Math.max(MAX_HELD / 2, handlerTime) &&
        start < root.start + toPaint &&
        start + timing.toPaint > root.start,
    )
}

function describe(root: RootRow, { inputDelay, handlerTime, toPaint, scripts }: RootTiming): Fault {
  const script = scripts.at(0)
  // What the browser called is a framework's listener or a promise's reaction, which tells the author nothing.
  const name = script?.functionName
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
