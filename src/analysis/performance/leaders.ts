import { highest } from '../../model/collections'

/** At most `limit` items: the leaders by each score, so that a list cut for its size loses none that matters. */
export function leaders<Item>(
  items: readonly Item[],
  limit: number,
  ...scores: ((item: Item) => number)[]
): Item[] {
  const rankings = scores.map((score) => highest(items, limit, score))
  const chosen = new Set<Item>()
  for (let place = 0; place < rankings[0].length; place++) {
    for (const ranking of rankings) if (chosen.size < limit) chosen.add(ranking[place])
  }
  return items.filter((item) => chosen.has(item)).sort((a, b) => scores[0](b) - scores[0](a))
}
