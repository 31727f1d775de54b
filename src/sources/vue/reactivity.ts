// Vue has no public hook on writes, so its refs' accessor and its proxies' handlers are wrapped.
import { pageWide } from '../../model/page-wide'
import { isRef, withoutProxies } from '../../capture/host-values'
import { passAssignmentOn, takeAssignment } from '../../capture/writes/assignment'
import { isObject, rawOf } from '../../capture/writes/differences'
import { runningFlood } from './flood'
import { holders, ITSELF, link } from './holders'
import type { Trap } from './unmarked'
import { changeCollection, type Collection, noteRead, noteWrite, vueActivity } from './writes'

interface Ref {
  _rawValue: unknown
  __v_isShallow?: boolean
}

export type RefClass = new (value: unknown, isShallow: boolean) => Ref
type Method = (this: object, ...all: unknown[]) => unknown
type Handlers = Required<Pick<ProxyHandler<object>, 'get' | 'set' | 'deleteProperty'>> & {
  _isShallow?: boolean
}

const LIST_METHODS = /* @__PURE__ */ new Set<unknown>([
  'push',
  'pop',
  'shift',
  'unshift',
  'splice',
  'sort',
  'reverse',
  'fill',
])
const COLLECTION_METHODS = /* @__PURE__ */ new Set<unknown>(['get', 'set', 'add', 'delete', 'clear'])

const hookedClasses = /* @__PURE__ */ pageWide('vue-hooked', () => new WeakSet<object>())
const wrappers = /* @__PURE__ */ new WeakMap<Method, Method>()

/** Watches all state of the Vue that this class of refs belongs to. Returns whether that Vue is as expected. */
export function watchReactivity(Ref: RefClass): boolean {
  if (hookedClasses().has(Ref)) return true
  const accessor = Object.getOwnPropertyDescriptor(Ref.prototype, 'value')
  const [forObjects, forCollections] = [{}, new Map()].map((value) => handlersOf(Ref, value))
  if (!accessor?.get || !accessor.set || !forObjects?.set || !forCollections?.get) return false
  hookedClasses().add(Ref)
  watchRefs(Ref, accessor.get, accessor.set)
  watchObjects(forObjects)
  watchCollections(forCollections)
  return true
}

/** The handlers are not exported, but a new ref shows them to `Proxy`. */
function handlersOf(Ref: RefClass, value: object): Handlers | undefined {
  const RealProxy = globalThis.Proxy
  let seen: Handlers | undefined
  globalThis.Proxy = new RealProxy(RealProxy, {
    construct: (_, [target, handlers]) => new RealProxy(target, (seen = handlers as Handlers)),
  })
  try {
    new Ref(value, false)
  } finally {
    globalThis.Proxy = RealProxy
  }
  return seen
}

/** A fault of ours, or a value that throws when looked into, must not reach the app. */
function quietly(note: () => void): void {
  try {
    note()
  } catch {
    // The write is lost, and the app goes on.
  }
}

function watchRefs(Ref: RefClass, get: () => unknown, set: (value: unknown) => void): void {
  const known = holders()
  Object.defineProperty(Ref.prototype, 'value', {
    get(this: Ref) {
      const value = get.call(this)
      noteRead(this, ITSELF)
      if (!this.__v_isShallow && isObject(value) && !known.has(value))
        quietly(() => link(value, this, ITSELF))
      return value
    },
    set(this: Ref, value: unknown) {
      if (!runningFlood()?.absorbs(this, ITSELF, value))
        quietly(() => noteWrite(this, ITSELF, this._rawValue, value))
      set.call(this, value)
    },
  })
}

/** Deep and shallow proxies share their traps, through a prototype. */
function ownerOf(handlers: Handlers, trap: keyof Handlers): Handlers {
  return Object.hasOwn(handlers, trap) ? handlers : ownerOf(Object.getPrototypeOf(handlers) as Handlers, trap)
}

const isProxy = (value: unknown): value is object => isObject(value) && withoutProxies(value) !== value

function watchObjects(handlers: Handlers): void {
  const { get, set, deleteProperty } = handlers
  const known = holders()

  ownerOf(handlers, 'get').get = function (this: Handlers, target, key, receiver) {
    const value: unknown = get.call(this, target, key, receiver)
    if (typeof value === 'function' && LIST_METHODS.has(key) && Array.isArray(target))
      return wrapped(value as Method, key as string, changeList)
    if (typeof key !== 'string' || key.startsWith('__v_')) return value
    noteRead(target, key)
    if (isObject(value) && !this._isShallow && !known.has(value))
      quietly(() => isProxy(value) && link(value, target, key))
    return value
  }

  function change(
    callee: Trap['callee'],
    target: object,
    key: string | symbol,
    value: unknown,
    run: () => boolean,
  ): boolean {
    if (typeof key !== 'string' || vueActivity().changing === target) return run()
    vueActivity().trap = { callee, key }
    if (Array.isArray(target))
      return changeCollection(target, {
        run,
        assignment: takeAssignment(value, key),
        empties: key === 'length' && value === 0,
      })
    quietly(() => {
      const own = Object.getOwnPropertyDescriptor(withoutProxies(target), key)
      // A setter or a ref passes the value on, and the write is seen where it lands.
      const passesOn = own
        ? own.set || (isObject(own.value) && isRef(withoutProxies(own.value)))
        : key in withoutProxies(target)
      if (passesOn) passAssignmentOn(value, key)
      else noteWrite(target, key, own?.value, value)
    })
    return run()
  }

  ownerOf(handlers, 'set').set = function trap(this: Handlers, target, key, value, receiver): boolean {
    if (runningFlood()?.absorbs(target, key, value)) return set.call(this, target, key, value, receiver)
    return change(trap, target, key, value, () => set.call(this, target, key, value, receiver))
  }
  ownerOf(handlers, 'deleteProperty').deleteProperty = function trap(this: Handlers, target, key): boolean {
    return change(trap, target, key, undefined, () => deleteProperty.call(this, target, key))
  }
}

type Around = (target: Collection, name: string, all: unknown[], run: () => unknown) => unknown

function wrapped(method: Method, name: string, around: Around): Method {
  let wrapper = wrappers.get(method)
  if (!wrapper) {
    wrapper = function callee(...all) {
      const run = (): unknown => method.apply(this, all)
      if (!isProxy(this)) return run()
      if (name !== 'get') vueActivity().trap = { callee }
      return around(rawOf(this) as Collection, name, all, run)
    }
    wrappers.set(method, Object.defineProperty(wrapper, 'name', { value: method.name }))
  }
  return wrapper
}

const changeList: Around = (list, name, [start, count = Infinity], run) => {
  const { length } = list as unknown[]
  const empties =
    name === 'splice' && start === 0 && typeof count === 'number' && count >= length && count > 0
  return changeCollection(list, { run, empties })
}

const useCollection: Around = (target, name, [key, value], run) => {
  if (!(target instanceof Map || target instanceof Set)) return run()
  if (target instanceof Set || name === 'clear')
    return changeCollection(target, { run, empties: name === 'clear' })
  const rawKey = rawOf(key)
  if (name !== 'get') {
    quietly(() => noteWrite(target, rawKey, target.get(rawKey), value))
    return run()
  }
  const found = run()
  noteRead(target, rawKey)
  if (isProxy(found) && !holders().has(found)) quietly(() => link(found, target, rawKey))
  return found
}

function watchCollections(handlers: Handlers): void {
  const { get } = handlers
  handlers.get = function (this: Handlers, target, key, receiver) {
    const value: unknown = get.call(this, target, key, receiver)
    return typeof value === 'function' && COLLECTION_METHODS.has(key)
      ? wrapped(value as Method, key as string, useCollection)
      : value
  }
}
