const MAX_NODES = 10_000
const LONGEST_TEXT = 21_000
/** What capture writes in place of a value that it could not or must not copy. */
const MARKER =
  /^\[(Circular|Computed|Getter|Unreadable|redacted|Promise|Weak\w+|(Cut: |Function |Getter threw|DOM node |Symbol\().*|\w+ of \d+ bytes)\]$/

/** A value as text, ready to be shown. It keeps what a structured clone loses, such as an error's own fields. */
export interface ValueNode {
  key: string
  kind: 'string' | 'number' | 'keyword' | 'marker' | 'date' | 'error' | 'collection'
  text: string
  children?: ValueNode[]
  more?: number
}

/** The tree is built breadth first, so that one huge field does not push out its neighbours. */
export function valueTree(value: unknown, key = ''): ValueNode {
  const root = nodeOf(key, value)
  const queue: [ValueNode, unknown][] = [[root, value]]
  for (const [node, inner] of queue) {
    const entries = entriesOf(inner)
    if (entries.length === 0) continue
    const kept = entries.slice(0, Math.max(0, Math.min(MAX_NODES / 5, MAX_NODES - queue.length)))
    node.children = kept.map(([name, member]) => {
      const child = nodeOf(name, member)
      queue.push([child, member])
      return child
    })
    if (kept.length < entries.length) node.more = entries.length - kept.length
  }
  return root
}

function nodeOf(key: string, value: unknown): ValueNode {
  const node = (kind: ValueNode['kind'], text: string): ValueNode => ({
    key,
    kind,
    text: text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}…` : text,
  })
  if (typeof value === 'string')
    return MARKER.test(value) ? node('marker', value) : node('string', `"${value}"`)
  if (typeof value === 'number') return node('number', Object.is(value, -0) ? '-0' : String(value))
  if (typeof value === 'bigint') return node('number', `${value}n`)
  if (typeof value !== 'object' || value === null) return node('keyword', String(value))
  if (value instanceof Date)
    return node('date', Number.isNaN(value.getTime()) ? 'Invalid Date' : value.toISOString())
  if (value instanceof Error) return node('error', `${value.name}: ${value.message}`)
  if (value instanceof Map) return node('collection', `Map(${value.size})`)
  if (value instanceof Set) return node('collection', `Set(${value.size})`)
  if (Array.isArray(value)) return node('collection', `Array(${value.length})`)
  return node('collection', Object.keys(value).length > 0 ? '{…}' : '{}')
}

function entriesOf(value: unknown): [string, unknown][] {
  if (typeof value !== 'object' || value === null) return []
  if (value instanceof Set) return Object.entries([...value])
  if (value instanceof Map) {
    return [...value].map(([key, member], index) =>
      typeof key === 'object' && key !== null
        ? [String(index), { key, value: member }]
        : [nodeOf('', key).text, member],
    )
  }
  if (!(value instanceof Error)) return Object.entries(value)
  const hidden = Object.entries({ stack: value.stack, cause: value.cause })
  return [...Object.entries(value), ...hidden.filter(([, member]) => member !== undefined)]
}
