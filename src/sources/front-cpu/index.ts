import { withoutReactivity } from '../../capture/host-values'
import { hasKnownShape, KNOWN_VERSIONS, type TheirIsa, type TheirPipeline } from './internals'
import { PipelineWatcher } from './pipeline-watcher'
import { appCallerOf } from '../../capture/caller'
import { Patches } from '../../capture/patches'
import { log } from '../../capture/page-log'

/** What `import * as frontCpu from 'front-cpu'` gives. It must be the app's own copy: another sees nothing. */
export interface FrontCpuModule {
  Pipeline: new () => unknown
  getISA: () => object
}

export interface WatchFrontCpuOptions {
  /** The installed version, where it is known. Without it, the module is judged by its shape alone. */
  version?: string
}

const WATCHED = /* @__PURE__ */ Symbol.for('frontcpu.watched')

/**
 * Records every pipeline of an unmodified `front-cpu` app from its next dispatch on. On a version that it does
 * not know, it warns and changes nothing. Returns the undo.
 */
export function watchFrontCpu(frontCpu: FrontCpuModule, { version }: WatchFrontCpuOptions = {}): () => void {
  const patches = new Patches()
  if (typeof frontCpu?.Pipeline !== 'function' || typeof frontCpu.getISA !== 'function') {
    throw new TypeError("watchFrontCpu needs the module itself: import * as frontCpu from 'front-cpu'.")
  }
  if ((version !== undefined && !KNOWN_VERSIONS.includes(version)) || !hasKnownShape(frontCpu.Pipeline)) {
    const found = version === undefined ? 'This version of front-cpu' : `front-cpu ${version}`
    console.warn(
      `[frontcpu] ${found} is not one that can be watched (${KNOWN_VERSIONS.join(', ')}), so it is left alone.`,
    )
    return patches.remove
  }

  const prototype: TheirPipeline = frontCpu.Pipeline.prototype
  // The Vite plugin and the app may both ask.
  if (WATCHED in prototype) return patches.remove
  Object.defineProperty(prototype, WATCHED, { configurable: true })
  patches.onRemove(() => Reflect.deleteProperty(prototype, WATCHED))

  const watchers = new WeakMap<TheirPipeline, PipelineWatcher>()
  patches.around(prototype, 'dispatch', ({ self, proceed, callee }) => {
    if (!log()) return proceed()
    const pipeline = withoutReactivity(self as object) as TheirPipeline
    let watcher = watchers.get(pipeline)
    if (!watcher)
      watchers.set(
        pipeline,
        (watcher = new PipelineWatcher(pipeline, frontCpu.getISA as () => TheirIsa, patches)),
      )
    watcher.callSource = appCallerOf(callee)
    return proceed()
  })
  return patches.remove
}
