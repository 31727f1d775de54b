import { entityOf, isObject, memberOf, rawOf, stepText } from './differences'
import { Place, type WriteOrigin } from './place'
import { overtakesOtherWork, resetsOf } from './resets'

const MAX_FIELDS = 30

/**
 * State that is replaced rather than changed, as React's and Redux's is. A record of fields, such as
 * `{ loading, results }`, has a place for each of them.
 */
export class Fields {
  private readonly places = new Map<string, Place>()

  constructor(
    private readonly source: string,
    private readonly name: string,
    private readonly component?: string,
    /** How many levels of records are divided. */
    private readonly depth = 1,
  ) {}

  /** `given` is what the app handed to a reducer. */
  write(before: unknown, after: unknown, origin: WriteOrigin, given?: unknown): void {
    const mayReset = overtakesOtherWork(origin)
    const visit = (path: string, old: unknown, fresh: unknown, depth: number): void => {
      if (depth === 0 || !isRecord(old) || !isRecord(fresh) || this.places.has(path))
        return this.writeField(path, old, fresh, origin, given)
      const resets = mayReset ? resetsOf(old, fresh, origin) : undefined
      for (const key of new Set([...Object.keys(fresh), ...Object.keys(old)])) {
        const [from, to] = [memberOf(old, key), memberOf(fresh, key)]
        if (resets?.keys.includes(key)) this.placeAt(path + stepText(key)).write(from, to, resets.origin)
        else if (!Object.is(from, to) || (mayReset && depth > 1 && isRecord(to)))
          visit(path + stepText(key), from, to, depth - 1)
      }
    }
    visit('', rawOf(before), rawOf(after), this.depth)
  }

  /** For an update that names each field that it sets, as a class component's does. */
  writeEach(state: object, part: object, origin: WriteOrigin): void {
    for (const key of Object.keys(part)) {
      const [from, to] = [memberOf(state, key), memberOf(part, key)]
      if (!Object.is(from, to) || overtakesOtherWork(origin)) this.writeField(stepText(key), from, to, origin)
    }
  }

  unmount(): void {
    this.places.forEach((place) => place.unmount())
  }

  private writeField(path: string, old: unknown, fresh: unknown, origin: WriteOrigin, given?: unknown): void {
    this.placeAt(path).write(old, fresh, isOwn(path, fresh, given) ? { ...origin, basis: 'own' } : origin)
  }

  private placeAt(path: string): Place {
    const place =
      this.places.get(path) ?? new Place(this.source, (this.name + path).replace(/^\./, ''), this.component)
    this.places.set(path, place)
    return place
  }
}

function isRecord(value: unknown): value is Record<string, unknown> {
  const isPlain = isObject(value) && Object.getPrototypeOf(value) === Object.prototype
  return isPlain && entityOf(value) === undefined && Object.keys(value).length <= MAX_FIELDS
}

/** However an update treats the rest of a record, a field that it blanks or takes from its action builds on nothing. */
function isOwn(path: string, value: unknown, given: unknown): boolean {
  if (path !== '' && (value === '' || value === null)) return true
  // A sum that starts from 0 equals the amount in its action.
  return given !== undefined && typeof value !== 'number' && isWithin(given, value, 2)
}

function isWithin(given: unknown, value: unknown, depth: number): boolean {
  const raw = rawOf(given)
  if (raw === value) return true
  if (depth === 0 || !isObject(raw) || Array.isArray(raw)) return false
  return Object.keys(raw).some((key) => isWithin(memberOf(raw, key), value, depth - 1))
}
