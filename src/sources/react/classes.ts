import { replaceMethod } from '../../capture/patches'
import type { Fiber } from './fiber'
import { hookOfInstance, originOfUpdate } from './state'

const CLASS_COMPONENT = 1

let isWatching = false

/** All class components share one updater, which the first to be mounted shows. */
export function watchClasses(root: Fiber): void {
  const fibers = isWatching ? [] : [root]
  for (let fiber = fibers.pop(); fiber; fiber = fibers.pop()) {
    if (fiber.tag === CLASS_COMPONENT) return watchUpdater((fiber.stateNode as { updater: object }).updater)
    if (fiber.sibling) fibers.push(fiber.sibling)
    if (fiber.child && fiber.child !== fiber.alternate?.child) fibers.push(fiber.child)
  }
}

function watchUpdater(updater: object): void {
  isWatching = true
  replaceMethod(
    updater,
    'enqueueSetState',
    (original) =>
      function (instance, given, ...rest) {
        const hook = hookOfInstance(instance as object)
        if (!hook.isWatched()) return original.call(this, instance, given, ...rest)
        const origin = originOfUpdate(typeof given === 'function')
        let isRecorded = false
        // Only an update that is a function is shown the state that it changes.
        function update(this: unknown, state: object | null, props: unknown): unknown {
          const part: unknown = typeof given === 'function' ? given.call(this, state, props) : given
          if (!isRecorded && part) hook.writePart(state ?? {}, part, origin)
          isRecorded = true
          return part
        }
        return original.call(this, instance, update, ...rest)
      },
  )
}
