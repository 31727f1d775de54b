import { UNWRAPPED } from '../model/own-timeout'

// eslint-disable-next-line @typescript-eslint/no-explicit-any
export type Method = (...all: any[]) => unknown
export type AnyMethod = (this: unknown, ...all: unknown[]) => unknown

/** Maps each wrapper of ours that was removed while another lay over it to the function that it had replaced. */
const buried = /* @__PURE__ */ new WeakMap<Method, Method>()

/** Replaces a method, if it is there, with one that looks the same. Returns the undo. */
export function replaceMethod(
  target: object,
  key: PropertyKey,
  wrap: (original: AnyMethod) => AnyMethod,
): () => void {
  const original = Reflect.get(target, key) as AnyMethod
  if (typeof original !== 'function') return () => undefined
  const wasOwn = Object.hasOwn(target, key)
  // Spies and Pinia keep their marks on the function.
  const wrapper = Object.defineProperties(Object.assign(wrap(original), original), {
    name: { value: original.name },
    length: { value: original.length },
    [UNWRAPPED]: { value: original },
    // Polyfills replace a built-in that does not print as native.
    toString: { value: () => original.toString(), configurable: true, writable: true },
  })
  Reflect.set(target, key, wrapper)
  return () => {
    // If someone has wrapped ours in turn, it stays in their chain and only passes calls on.
    if (Reflect.get(target, key) !== wrapper) return void buried.set(wrapper, original)
    let restored: Method = original
    for (let below = buried.get(restored); below; below = buried.get(restored)) restored = below
    if (wasOwn) Reflect.set(target, key, restored)
    else Reflect.deleteProperty(target, key)
  }
}

/** Replaced methods that are put back together. */
export class Patches {
  private undos: (() => void)[] | undefined = []

  get removed(): boolean {
    return this.undos === undefined
  }

  /**
   * `around` is called in place of the method, and must call `proceed`. `callee` is the function that the app
   * called, for finding its line.
   */
  around<Target extends Record<Key, Method>, Key extends keyof Target>(
    target: Target,
    key: Key,
    around: (call: Call<Target, Target[Key]>) => ReturnType<Target[Key]>,
  ): void {
    const isRemoved = (): boolean => this.removed
    this.replace(
      target,
      key,
      (original) =>
        function callee(this: Target, ...args: Parameters<Target[Key]>): unknown {
          const proceed = (): ReturnType<Target[Key]> => original.apply(this, args) as ReturnType<Target[Key]>
          // The result is not returned at once, since WebKit drops the frame of a function that ends in a call.
          const result = isRemoved() ? proceed() : around({ self: this, args, proceed, callee })
          return result
        },
    )
  }

  /** This adds fewer stack frames than `around`. Once `removed`, the replacement must only pass calls on. */
  replace<Target extends Record<Key, Method>, Key extends keyof Target>(
    target: Target,
    key: Key,
    wrap: (original: Target[Key]) => Method,
  ): void {
    this.onRemove(replaceMethod(target, key, wrap as (original: Method) => Method))
  }

  onRemove(undo: () => void): void {
    this.undos?.push(undo)
  }

  readonly remove = (): void => {
    const undos = this.undos ?? []
    this.undos = undefined
    for (const undo of undos.reverse()) undo()
  }
}

export interface Call<Self, Original extends Method> {
  self: Self
  args: Parameters<Original>
  proceed: () => ReturnType<Original>
  callee: Method
}
