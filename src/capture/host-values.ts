// Looking into the app's values. A getter or a proxy's trap may do work, throw, or subscribe a running effect, so none runs.
import { pageWide } from '../model/page-wide'

/** Stands for the value of a getter, which is not known. */
export const GETTER = /* @__PURE__ */ Symbol.for('frontcpu.getter')

const proxies = /* @__PURE__ */ pageWide('proxies', () => ({
  targets: undefined as WeakMap<object, object> | undefined,
}))

/** Learns the target of each proxy that is made from now on, since nothing else can tell a proxy from its target. */
export function noteProxies(): void {
  if (proxies().targets) return
  const targets = (proxies().targets = new WeakMap())
  const NativeProxy = Proxy
  const { revocable } = NativeProxy
  NativeProxy.revocable = (target, handler) => {
    const made = revocable(target, handler)
    targets.set(made.proxy, target)
    return made
  }
  globalThis.Proxy = new NativeProxy(NativeProxy, {
    construct(_, [target, handler]): object {
      const proxy = new NativeProxy(target, handler)
      targets.set(proxy, target)
      return proxy
    },
  })
}

/** What a proxy stands for. Where the recorder did not start before the app, only Vue's proxies can be told. */
export function withoutProxies(value: object): object {
  const { targets } = proxies()
  const target = targets ? targets.get(value) : (value as { __v_raw?: unknown }).__v_raw
  return target && (targets || typeof target === 'object') ? withoutProxies(target) : value
}

/** Whether an object that is no proxy is one of Vue's refs, of any kind. */
export const isRef = (raw: object): boolean => Object.hasOwn(raw, '__v_isRef')

/** The value behind proxies and refs. A computed ref is returned as it is, since asking for its value would run it. */
export function withoutReactivity(value: object): unknown {
  const raw = withoutProxies(value)
  if (!isRef(raw) || !('_rawValue' in raw)) return raw
  const inner = raw._rawValue
  return typeof inner === 'object' && inner !== null ? withoutReactivity(inner) : inner
}

/** An own member of an object that is no proxy, or `GETTER`. */
export function ownValue(raw: object, key: PropertyKey): unknown {
  const descriptor = Object.getOwnPropertyDescriptor(raw, key)
  return descriptor?.get ? GETTER : descriptor?.value
}

const plainLists = /* @__PURE__ */ new WeakSet<readonly unknown[]>()

/** The list itself or, if it has getters, a copy with `GETTER` for each. A long list is looked through only once. */
export function withoutGetters(list: readonly unknown[]): readonly unknown[] {
  if (plainLists.has(list)) return list
  for (let index = 0; index < list.length; index++)
    if (ownValue(list, index) === GETTER) return Array.from(list.keys(), (at) => ownValue(list, at))
  plainLists.add(list)
  return list
}

/** An own or inherited member, or `GETTER`. The browser's getters do run, such as a `DOMException`'s `name`. */
export function fieldOf(value: object, key: PropertyKey): unknown {
  const raw = withoutProxies(value)
  for (let holder: object | null = raw; holder; holder = Reflect.getPrototypeOf(holder)) {
    const descriptor = Object.getOwnPropertyDescriptor((holder = withoutProxies(holder)), key)
    if (!descriptor) continue
    const { get, value } = descriptor
    if (!get) return value
    // Node writes its `DOMException` in JavaScript.
    return isBuiltIn(get) || holder === DOMException.prototype ? get.call(raw) : GETTER
  }
  return undefined
}

/** For an argument of which both we and the browser need some members. The app's getters and traps then run once. */
export function readOnce<Given extends object>(given: Given, keys: readonly (keyof Given)[]): Given {
  if (withoutProxies(given) === given && keys.every((key) => fieldOf(given, key) !== GETTER)) return given
  const values = new Map<PropertyKey, unknown>()
  return new Proxy(given, {
    get: (_, key) => (values.has(key) ? values : values.set(key, Reflect.get(given, key))).get(key),
  })
}

/** Empty where that member is no string. */
export function textField(value: object, key: PropertyKey): string {
  const text = fieldOf(value, key)
  return typeof text === 'string' ? text : ''
}

function isBuiltIn(getter: () => unknown): boolean {
  const printsAsNative = /\[native code]\s*}$/.test(Function.prototype.toString.call(getter))
  return printsAsNative && withoutProxies(getter) === getter && !getter.name.startsWith('bound ')
}

/** The text that stands for an object whose keys say nothing, or lead to the whole page. */
export function describeOpaque(value: object): string | undefined {
  if (isRef(value)) return '[Computed]'
  for (const Class of [URL, URLSearchParams, RegExp])
    if (value instanceof Class) return Class.prototype.toString.call(value)
  if (typeof Node === 'function' && value instanceof Node) return `[DOM node ${textField(value, 'nodeName')}]`
  if (fieldOf(value, Symbol.toStringTag) === GETTER) return undefined
  const kind = Object.prototype.toString.call(value).slice(8, -1)
  if (ArrayBuffer.isView(value) || value instanceof ArrayBuffer)
    return `[${kind} of ${value.byteLength} bytes]`
  if (value instanceof Blob) return `[${kind} of ${value.size} bytes]`
  return kind === 'Object' || kind === 'Module' ? undefined : `[${kind}]`
}
