// Svelte has no public hook on writes. Each one passes through one function, and a dev build labels the app's state.
import { runningCall } from '../../capture/causes/context'
import { siteOf } from '../../capture/causes/sites'
import type { Source } from '../../capture/source'
import { takeAssignment } from '../../capture/writes/assignment'
import { originNow, Place } from '../../capture/writes/place'

/** As much of a signal as is read. */
interface Signal {
  v: unknown
  label?: string
}

type SetSignal = (signal: Signal, value: unknown, ...rest: unknown[]) => unknown

/** A list has a signal for each index, and one for its length. What those change is seen on screen. */
const PART_OF_A_LIST = /(?:\[\d+\]|\.length| version)$/

const places = /* @__PURE__ */ new WeakMap<Signal, Place>()

function noteWrite(signal: Signal, value: unknown): void {
  const { label, v: before } = signal
  if (!label || PART_OF_A_LIST.test(label)) return
  const site = takeAssignment(value, undefined) ?? siteOf(runningCall())
  if (site && !places.has(signal)) places.set(signal, new Place('svelte', label))
  // A line that sets one store also sets those that are derived from it.
  const isWritten =
    site !== undefined && (site.name.startsWith('$') || label.endsWith(site.name.replace(/.*\./, '')))
  const origin = { ...originNow(site), traits: isWritten ? undefined : ({ drawn: true } as const) }
  // A signal that has no value yet holds a symbol.
  places.get(signal)?.write(typeof before === 'symbol' ? undefined : before, value, origin)
}

export const svelte: Source = {
  name: 'svelte',
  library: { packages: ['svelte'], majors: [5] },
  needsTransform: true,
  taps: {
    internal_set(set: SetSignal, hooked): SetSignal {
      hooked()
      return (signal, value, ...rest) => {
        noteWrite(signal, value)
        return set(signal, value, ...rest)
      }
    },
  },
}
