import { withoutReactivity } from '../../capture/host-values'

/** A plain copy of some state that is never changed, so that equal parts can be told by identity. */
export type StateCopy = unknown

export interface Difference {
  path: string
  before: StateCopy
  after: StateCopy
}

const DEEPEST = 32

/** Copies state, sharing with the last copy every part that has not changed. */
export class StateCopier {
  private readonly ancestors: object[] = []

  constructor(public valuesLeft: number) {}

  copy(value: unknown, last: StateCopy): StateCopy {
    if (--this.valuesLeft < 0) throw new RangeError('The state is too large to compare.')
    if (typeof value !== 'object' || value === null) return value
    const raw = withoutReactivity(value)
    if (typeof raw !== 'object' || raw === null) return raw
    if (raw instanceof Date) return last instanceof Date && Object.is(+last, +raw) ? last : new Date(raw)
    const kind = Object.prototype.toString.call(raw)
    // What Vue does not look into, such as DOM nodes and `markRaw` objects, is compared by identity.
    if ('__v_skip' in raw || !/ (Object|Array|Map|Set)]$/.test(kind))
      return last instanceof Opaque && last.value === raw ? last : new Opaque(raw)
    if (this.ancestors.length >= DEEPEST || this.ancestors.includes(raw)) return '[Circular]'

    this.ancestors.push(raw)
    let copy: StateCopy
    if (Array.isArray(raw)) copy = this.copyList(raw, last)
    else if (raw instanceof Set) copy = this.copyList([...raw], last)
    else if (raw instanceof Map)
      copy = this.copyFields(Array.from(raw.keys(), String), [...raw.values()], last)
    else copy = this.copyFields(Object.keys(raw), Object.values(raw), last)
    this.ancestors.pop()
    return copy
  }

  private copyList(items: readonly unknown[], last: StateCopy): StateCopy {
    const old: readonly StateCopy[] = Array.isArray(last) ? last : []
    const copies = items.map((item, index) => this.copy(item, old[index]))
    const same =
      old === last &&
      old.length === copies.length &&
      copies.every((copy, index) => Object.is(copy, old[index]))
    return same ? last : copies
  }

  private copyFields(keys: string[], values: unknown[], last: StateCopy): StateCopy {
    const old = isFields(last) ? last : {}
    let same = old === last && Object.keys(old).length === keys.length
    const copies = values.map((value, index) => {
      const known = Object.hasOwn(old, keys[index])
      const copy = this.copy(value, known ? old[keys[index]] : undefined)
      same &&= known && Object.is(copy, old[keys[index]])
      return copy
    })
    return same ? last : Object.fromEntries(keys.map((key, index) => [key, copies[index]]))
  }
}

class Opaque {
  constructor(readonly value: object) {}
}

function isFields(copy: StateCopy): copy is Record<string, StateCopy> {
  return typeof copy === 'object' && copy !== null && Object.getPrototypeOf(copy) === Object.prototype
}

/** The smallest parts in which two copies differ, by paths such as `tasks.0.done`. */
export function* differences(before: StateCopy, after: StateCopy, path = ''): Generator<Difference> {
  if (Object.is(before, after)) return
  const inside = (key: string | number): string => (path ? `${path}.${key}` : String(key))
  if (isFields(before) && isFields(after)) {
    const field = (fields: Record<string, StateCopy>, key: string): StateCopy =>
      Object.hasOwn(fields, key) ? fields[key] : undefined
    for (const key of new Set([...Object.keys(before), ...Object.keys(after)])) {
      yield* differences(field(before, key), field(after, key), inside(key))
    }
  } else if (Array.isArray(before) && Array.isArray(after) && itemsKeepTheirPlaces(before, after)) {
    for (let index = 0; index < Math.max(before.length, after.length); index++) {
      yield* differences(before[index], after[index], inside(index))
    }
  } else {
    yield { path, before, after }
  }
}

/** An insertion in the middle would read as a change of every later item. */
function itemsKeepTheirPlaces(before: StateCopy[], after: StateCopy[]): boolean {
  if (before.length === after.length) return true
  const [shorter, longer] = before.length < after.length ? [before, after] : [after, before]
  return shorter.length > 0 && shorter.every((item, index) => Object.is(item, longer[index]))
}
