export interface Paging {
  offset: number
  limit: number
}

const MAX_PAGE = 500

/** One page of `items`, highest key first; of equals, the later. Only that page is described. */
export function rankedPage<Item, Row>(
  items: readonly Item[],
  { offset, limit }: Paging,
  keyOf: (item: Item) => number,
  describe: (item: Item) => Row,
): { total: number; rows: Row[] } {
  if (limit <= 0) return { total: items.length, rows: [] }
  const keys = items.map(keyOf)
  const order = items.map((_, index) => items.length - 1 - index).sort((a, b) => keys[b] - keys[a])
  const page = order.slice(offset, offset + Math.min(limit, MAX_PAGE))
  return { total: items.length, rows: page.map((index) => describe(items[index])) }
}
