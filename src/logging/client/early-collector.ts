import type { EpochMilliseconds } from '../../model/clock'
import type { BatchOutlet } from '../../capture/collector/batcher'
import { type CollectorControl, createCollector } from '../../capture/collector/collector'
import type { LoggerOptions } from './options'

/** A collector that runs before the logger has been loaded. The logger takes it over, with all that it holds. */
export interface EarlyCollector {
  control: CollectorControl
  options: LoggerOptions
  startedAt: EpochMilliseconds
  /** Sends it the batches so far, and all later ones. */
  connect(outlet: BatchOutlet): void
}

const MOST_HELD = 64
// On the global object, since the logger comes in a bundle of its own.
const EARLY = /* @__PURE__ */ Symbol.for('frontcpu.early-collector')
const host = globalThis as { [EARLY]?: EarlyCollector }

export const earlyCollector = (): EarlyCollector | undefined => host[EARLY]

export function startEarlyCollector(options: LoggerOptions): CollectorControl {
  const held: Parameters<BatchOutlet['send']>[] = []
  let outlet: BatchOutlet | undefined
  const control = createCollector({
    get isFull() {
      return outlet ? outlet.isFull : held.length >= MOST_HELD
    },
    get isBusy() {
      return outlet?.isBusy ?? false
    },
    send: (...batch) => (outlet ? outlet.send(...batch) : void held.push(batch)),
  })
  control.configure(options)
  function connect(given: BatchOutlet): void {
    outlet = given
    for (const batch of held.splice(0)) given.send(...batch)
  }
  host[EARLY] = { control, options, startedAt: Date.now(), connect }
  return control
}
