import { UNWRAPPED } from '../../model/own-timeout'

export type AnyMethod = (this: unknown, ...all: unknown[]) => unknown

/**
 * Replaces a method for the life of the page, if it is there. Unlike `Patches`, it adds nothing to a call, so it
 * serves for what an app calls thousands of times.
 */
export function replaceMethod(target: object, key: string, wrap: (original: AnyMethod) => AnyMethod): void {
  const original: unknown = Reflect.get(target, key)
  if (typeof original !== 'function') return
  const wrapper = Object.defineProperties(wrap(original as AnyMethod), {
    name: { value: original.name },
    length: { value: original.length },
    [UNWRAPPED]: { value: original },
    // Polyfills replace a built-in that does not print as native.
    toString: { value: () => original.toString(), configurable: true, writable: true },
  })
  Reflect.set(target, key, wrapper)
}
