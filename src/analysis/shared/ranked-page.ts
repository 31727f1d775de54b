import { select } from '../../model/statistics'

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
  const end = Math.min(items.length, offset + Math.min(limit, MAX_PAGE))
  if (end <= offset) return { total: items.length, rows: [] }
  const keys = new Float64Array(items.length)
  items.forEach((item, index) => (keys[index] = keyOf(item)))
  const least = select(keys.slice(), keys.length - end)
  const leading: number[] = []
  for (let index = keys.length - 1; index >= 0; index--) if (keys[index] >= least) leading.push(index)
  const page = leading.sort((a, b) => keys[b] - keys[a]).slice(offset, end)
  return { total: items.length, rows: page.map((index) => describe(items[index])) }
}
