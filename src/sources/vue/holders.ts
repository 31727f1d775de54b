// Where each reactive object stands in the app's state. It is learnt as the app reads, never by walking a store.
import { pageWide } from '../../model/page-wide'
import { ownValue, withoutGetters } from '../../capture/host-values'
import { entityOf, isObject, rawOf, stepText } from '../../capture/writes/differences'
import { Place } from '../../capture/writes/place'

export interface StateOwner {
  readonly source: string
  readonly isWatching: boolean
  /** `before` is asked for only if it is needed, since a list's is a copy. */
  noteWrite(holder: Holder, key: unknown, before: () => unknown, after: unknown): void
}

/** The key of a ref's one value, and of a collection that nothing is known to hold. */
export const ITSELF = ''

const MAX_TOUCHED = 50
const MAX_ANCESTORS = 200
const MAX_LISTS = 100
const MAX_SEARCHED = 200_000

/** An object, a collection or a ref. What replaces an object takes over its holder, and so its places. */
export class Holder {
  parent: Holder | undefined
  /** In a list, the item's entity, such as `[id=3]`. */
  key: unknown
  /** Of a variable or a store. It stands for all that lies above. */
  name: string | undefined
  /** Where a store's state starts: its owner, and the path within it. */
  top: { owner: StateOwner; path: string[] } | undefined
  places: Map<unknown, Place> | undefined
  /** The children that have places, here or further down. */
  touched: Map<unknown, Holder> | undefined
  wasSearchedFor = false

  constructor(public target: object) {}

  get owner(): StateOwner | undefined {
    return this.topmost().top?.owner
  }

  /** The last of its ancestry. Every write asks, so no list is made. */
  topmost(stepsLeft = MAX_ANCESTORS): Holder {
    return this.top || !this.parent || stepsLeft === 0 ? this : this.parent.topmost(stepsLeft - 1)
  }

  /** Itself and its parents, up to a store's top. Links may form a circle. */
  ancestry(): Holder[] {
    const ancestry: Holder[] = [this]
    for (let last = ancestry[0]; !last.top && last.parent && !ancestry.includes(last.parent);)
      ancestry.push((last = last.parent))
    return ancestry
  }

  /** `written` is the app's own text for this holder, used where no better name is known. */
  placeAt(key: unknown, written: string): Place {
    let place = this.places?.get(key)
    if (place) return place
    const ancestry = this.ancestry()
    place = new Place(
      ancestry.at(-1)?.top?.owner.source ?? 'vue',
      (nameOf(ancestry, written) + keyText(key)).replace(/^\./, ''),
    )
    ;(this.places ??= new Map()).set(key, place)
    for (const holder of ancestry) {
      if (!holder.parent) break
      const touched = (holder.parent.touched ??= new Map()).set(holder.key, holder)
      if (touched.size > MAX_TOUCHED) touched.delete(touched.keys().next().value)
    }
    return place
  }

  /** The component that declared it is gone. What it held may live on elsewhere, so only its own places end. */
  unmount(): void {
    if (!this.top) this.places?.forEach((place) => place.unmount())
  }

  /** Of what it holds under `key`, within its store, with list items by their index: `tasks.0.done`. */
  pathTo(key: unknown): string {
    const steps = this.steps()
    if (key === ITSELF) return steps.length === 1 ? steps[0] : steps.join('.')
    return steps.length === 0 ? String(key) : `${steps.join('.')}.${String(key)}`
  }

  private steps(): string[] {
    if (this.top) return this.top.path
    return this.ancestry()
      .reverse()
      .flatMap(({ top, parent, key, target }) => {
        if (top) return top.path
        if (Array.isArray(parent?.target)) return String(withoutGetters(parent.target).indexOf(target))
        return key === ITSELF ? [] : String(key)
      })
  }
}

function keyText(key: unknown): string {
  if (key === ITSELF) return ''
  return isObject(key) ? (entityOf(key) ?? '[…]') : stepText(String(key))
}

function nameOf(ancestry: readonly Holder[], written: string): string {
  const named = ancestry.findIndex(({ name }) => name !== undefined)
  if (named < 0) return written + (entityOf(ancestry[0].target) ?? '')
  const steps = ancestry
    .slice(0, named)
    .map(({ parent, key }) => (Array.isArray(parent?.target) ? String(key) : keyText(key)))
  return ancestry[named].name + steps.reverse().join('')
}

/** By raw object, and by proxy too, so that a read need not unwrap what it returns. */
export const holders = /* @__PURE__ */ pageWide('vue-holders', () => new WeakMap<object, Holder>())

// Vue hands out a list's items without a read of the list, so an item's list is looked for when it is written to.
const lists = /* @__PURE__ */ pageWide('vue-lists', () => ({
  held: [] as WeakRef<unknown[]>[],
  loose: [] as WeakRef<unknown[]>[],
}))

export function knownHolder(target: object): Holder {
  let holder = holders().get(target)
  if (holder?.target !== target) holders().set(target, (holder = new Holder(target)))
  return holder
}

export function holderOf(target: object): Holder {
  const holder = knownHolder(target)
  if (holder.parent || holder.name !== undefined || holder.wasSearchedFor) return holder
  holder.wasSearchedFor = true
  let searched = 0
  for (const reference of [...lists().loose, ...lists().held].reverse()) {
    const list = reference.deref()
    if (!list || (searched += list.length) > MAX_SEARCHED) continue
    // A list that the app built by `filter` or a spread holds proxies.
    const items = withoutGetters(list)
    const index = Object.is(rawOf(items[0]), items[0])
      ? items.indexOf(target)
      : items.findIndex((item) => rawOf(item) === target)
    const parent = index < 0 ? undefined : holders().get(list)
    if (parent) return Object.assign(holder, { parent, key: entityOf(target) ?? `[${index}]` })
  }
  return holder
}

/** `child` was found under `key`. The first link stands, since an object may be reachable in many ways. */
export function link(child: object, parentTarget: object, key: unknown): void {
  const raw = rawOf(child) as object
  const hadHolder = holders().has(parentTarget)
  const holder = holders().get(raw) ?? knownHolder(raw)
  holders().set(child, holder)
  if (holder.parent || holder.top || raw === parentTarget) return
  holder.parent = holders().get(parentTarget) ?? knownHolder(parentTarget)
  holder.key = Array.isArray(parentTarget) ? (entityOf(raw) ?? `[${String(key)}]`) : key
  noteList(raw, hadHolder || key === ITSELF)
}

/** Lists inside a long list's rows are kept apart, or they would push out the list itself. */
export function noteList(list: unknown, isHeld: boolean): void {
  if (!Array.isArray(list) || (list.length > 0 && !isObject(ownValue(list, 0)))) return
  const kept = isHeld ? lists().held : lists().loose
  if (kept.push(new WeakRef(list)) > MAX_LISTS) kept.splice(0, MAX_LISTS / 4)
}

/** An item may have been linked to its children before its own place was known. */
export function withWholeAncestry(holder: Holder): Holder {
  if (holder.top) return holder
  for (
    let top = holder.topmost();
    !top.top && !top.parent && top.name === undefined && holderOf(top.target).parent;
  )
    top = holder.topmost()
  return holder
}
