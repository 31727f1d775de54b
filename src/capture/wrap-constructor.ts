import type { Patches } from './patches'

type Constructors = Pick<typeof globalThis, 'Request' | 'XMLHttpRequest' | 'WebSocket' | 'EventSource'>

/** Maps each wrapper of ours that was removed to the class that it had replaced. */
const removed = /* @__PURE__ */ new WeakMap<object, object>()

/** Tells of each new instance before the app has it. The class keeps its prototype, statics and subclasses. */
export function onConstructed<Name extends keyof Constructors>(
  patches: Patches,
  name: Name,
  constructed: (
    instance: InstanceType<Constructors[Name]>,
    args: ConstructorParameters<Constructors[Name]>,
  ) => void,
): void {
  const Original: Constructors[keyof Constructors] = globalThis[name]
  if (typeof Original !== 'function') return
  const Wrapped = new Proxy(Original, {
    construct(target, args, newTarget): object {
      const instance = Reflect.construct(target, args, newTarget === Wrapped ? target : newTarget)
      try {
        if (!patches.removed) constructed(instance, args as ConstructorParameters<Constructors[Name]>)
      } catch {
        // A mock of the class may lack what we use, and then goes unwatched.
      }
      return instance
    },
  })
  const install = (constructor: object): void => {
    Reflect.set(globalThis, name, constructor)
    Reflect.set(Original.prototype, 'constructor', constructor)
  }
  install(Wrapped)
  patches.onRemove(() => {
    removed.set(Wrapped, Original)
    let restored: object = globalThis[name]
    for (let below = removed.get(restored); below; below = removed.get(restored)) restored = below
    if (restored !== globalThis[name]) install(restored)
  })
}
