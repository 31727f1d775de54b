// What a write did to its place, as facts that came and facts that went. Values of any shape compare in this form.
import { entityOf, isObject, stepText } from '../../capture/writes/differences'
import type { WriteRow } from '../../recording/app-rows'
import type { WrittenValues } from '../../recording/written-values'

/** Stands between a leaf's path and its value. */
const IS = '\n'
const CUT = '[Cut: '
const ISO_TIME = /^\d{4}-\d\d-\d\dT\d\d:/
/** In seconds or in milliseconds, any larger number is a time. */
const MAX_AMOUNT = 1e9

export function isTime(value: unknown): boolean {
  if (typeof value !== 'string' && typeof value !== 'number') return value instanceof Date
  return ISO_TIME.test(String(value)) || Number(value) > MAX_AMOUNT
}

/** One for each leaf, with a list's items known by their ids. A number is closed, so that 12 does not extend 1. */
function leavesOf(value: unknown, path: string): string[] {
  if (value === undefined || value === null || value === '') return []
  if (typeof value === 'string') return [path + IS + value]
  if (!isObject(value) || value instanceof Date) return [`${path}${IS}${String(value.valueOf())};`]
  if (Array.isArray(value) || value instanceof Set)
    return [...value].flatMap((item) => leavesOf(item, path + (entityOf(item) ?? '[]')))
  const members = value instanceof Map ? [...value] : Object.entries(value)
  return members.flatMap(([key, member]) => leavesOf(member, path + stepText(String(key))))
}

function wordsOf(value: unknown): string[] {
  const text = [value ?? ''].flat().join(' ')
  const words = text.replace(/<\/?[\w-]+/g, ' ').match(/[\p{L}\p{M}]+|\d+|[^\p{ASCII}\s]/gu) ?? []
  return words.map((word) => IS + word + (/^\d/.test(word) ? ';' : ''))
}

/** An element's content holds many things in one text, so its facts are its words. */
export const isText = (write: WriteRow): boolean =>
  write.place.source === 'dom' || (write.place.source === 'screen' && !write.is('control'))

export const factsOf = (write: WriteRow, value: unknown): string[] =>
  isText(write) ? wordsOf(value) : leavesOf(value, '')

export function partsOf(fact: string): { path: string; value: string } {
  const at = fact.indexOf(IS)
  return { path: fact.slice(0, at), value: fact.slice(at + 1).replace(/;$/, '') }
}

export class Effect {
  /** Above 0 for a fact that came, and below for one that went. */
  private readonly counts = new Map<string, number>()

  add(write: WriteRow, { before, after, changes }: WrittenValues): this {
    if (write.is('unchanged')) return this
    const [old, fresh] = [factsOf(write, before), factsOf(write, after)]
    // A write that only reorders a list has no leaf to show for it, so the order itself is its fact.
    if (
      Array.isArray(after) &&
      !isText(write) &&
      old.join() !== fresh.join() &&
      old.toSorted().join() === fresh.toSorted().join()
    )
      return this.count([`[order]${IS}${old.join()};`], -1).count([`[order]${IS}${fresh.join()};`], 1)
    // A long value is recorded in part, but the page compared the whole of it.
    const isCut = [...old, ...fresh].some((fact) => fact.includes(CUT))
    if (!isCut || !changes || (write.is('changesIncomplete') && write.basis !== 'current'))
      return this.count(old, -1).count(fresh, 1)
    for (const change of changes) {
      const path = change.path.replace(/^(?!\[)/, '.')
      this.count(leavesOf(change.before, path), -1).count(leavesOf(change.after, path), 1)
    }
    return this
  }

  get gained(): string[] {
    return [...this.counts].flatMap(([fact, count]) => (count > 0 ? fact : []))
  }

  get lost(): string[] {
    return [...this.counts].flatMap(([fact, count]) => (count < 0 ? fact : []))
  }

  /** The values that came, but for single characters, which are anywhere by chance. */
  get texts(): string[] {
    return this.gained.map((fact) => partsOf(fact).value).filter((text) => text.length > 1)
  }

  showsIn(text: string): boolean {
    return this.texts.some((one) => text.includes(one))
  }

  /** All that was there still is. A text that has grown counts as still there. */
  get onlyAdds(): boolean {
    const { gained, lost } = this
    return gained.length > 0 && lost.every((old) => gained.some((fresh) => fresh.startsWith(old)))
  }

  /** The facts that an earlier effect brought and this one removes, or that it removed and this one brings back. */
  undoneOf(earlier: Effect): { removed: string[]; restored: string[] } {
    return {
      removed: this.onlyAdds ? [] : earlier.gained.filter((fact) => (this.counts.get(fact) ?? 0) < 0),
      restored: earlier.lost.filter((fact) => (this.counts.get(fact) ?? 0) > 0),
    }
  }

  undoes(earlier: Effect): boolean {
    const { removed, restored } = this.undoneOf(earlier)
    return removed.length + restored.length > 0
  }

  /** It takes back all that an earlier effect did, and does nothing else. */
  reverses(earlier: Effect): boolean {
    const facts = [...this.counts.keys(), ...earlier.counts.keys()]
    return facts.every((fact) => (this.counts.get(fact) ?? 0) + (earlier.counts.get(fact) ?? 0) === 0)
  }

  private count(facts: string[], step: number): this {
    for (const fact of facts)
      if (!fact.includes(CUT)) this.counts.set(fact, (this.counts.get(fact) ?? 0) + step)
    return this
  }
}
