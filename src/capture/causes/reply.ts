import { isRef, ownValue, withoutGetters, withoutReactivity } from '../host-values'

const MAX_IN_REPLY = 2_000
const MAX_IN_VALUE = 50
const LONGEST_SEARCHED = 20_000

/** What one request brought back, as far as the app has read it. It is never recorded, only looked into. */
export class Reply {
  /** Set by the request's source: the parsed body, or its text. */
  body: unknown
  /** No usable reply came, or its status was 400 or more. */
  failed = false
  private leaves: Set<unknown> | undefined

  constructor(readonly requestId: string) {}

  has(leaf: string | number): boolean {
    const { body } = this
    if (typeof body === 'string') return body.slice(0, LONGEST_SEARCHED).includes(String(leaf))
    return this.values().has(String(leaf))
  }

  /** How much of a value that the app wrote to `key` came from here. Undefined for an empty list or object. */
  share(value: unknown, key: string): 'whole' | 'part' | 'none' | undefined {
    if (this.holdsItself(value, key)) return 'whole'
    const leaves = [...leavesOf(value, MAX_IN_VALUE)] as string[]
    if (leaves.length === 0) return isObject(value) ? undefined : 'none'
    const found = leaves.filter((leaf) => this.has(leaf)).length
    if (found > 0) return found === leaves.length ? 'whole' : 'part'
    const quoted = typeof this.body === 'string' ? quotedIn(this.body) : this.values()
    for (const text of leaves) {
      const searched = text.slice(0, LONGEST_SEARCHED / leaves.length)
      for (const leaf of quoted as Iterable<string>)
        if (leaf.length > 1 && searched.includes(leaf)) return 'part'
    }
    return 'none'
  }

  /**
   * Checks the usual and cheap case, that the value is the body or one of its members. A flag must also have the same
   * name.
   */
  holdsItself(value: unknown, name: string): boolean {
    const { body } = this
    if (value === body) return true
    if (value === undefined || !isObject(body) || Array.isArray(body)) return false
    const memberAt = (key: string): unknown => ownValue(body, key)
    if (!value || value === true) return memberAt(name) === value
    let seen = 0
    for (const key in body) if (memberAt(key) === value || ++seen > MAX_IN_VALUE) return seen <= MAX_IN_VALUE
    return false
  }

  private values(): Set<unknown> {
    return (this.leaves ??= leavesOf(this.body, MAX_IN_REPLY))
  }
}

function isObject(value: unknown): value is object {
  return typeof value === 'object' && value !== null
}

function quotedIn(text: string): string[] {
  return Array.from(
    text.slice(0, LONGEST_SEARCHED).matchAll(/"([^"\\]{2,200})"(?!\s*:)/g),
    ([, leaf]) => leaf,
  )
}

/** The first strings and numbers in a value, as text, breadth first. No getter runs. */
export function leavesOf(value: unknown, most: number): Set<unknown> {
  const leaves = new Set<unknown>()
  const queue = [value]
  for (const queued of queue) {
    const item = isObject(queued) ? withoutReactivity(queued) : queued
    if (typeof item === 'number' || (typeof item === 'string' && item !== '')) leaves.add(String(item))
    else if (Array.isArray(item))
      queue.push(...withoutGetters(item).slice(0, Math.max(0, Math.min(most / 4, most - queue.length))))
    else if (isObject(item) && !isRef(item)) {
      for (const key in item) {
        if (queue.length >= most) break
        queue.push(ownValue(item, key))
      }
    }
  }
  return leaves
}
