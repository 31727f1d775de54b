// A row's lists nearly always hold one item. A file can give one instruction a million, and must still open.

export const LOOK_BACK = 500

/** A short list is copied at its exact size, since an array that is pushed to keeps room for 16 more items. */
export function appended<Item>(list: readonly Item[], item: Item): readonly Item[] {
  if (list.length < 8) return list.concat([item])
  ;(list as Item[]).push(item)
  return list
}

export function recent<Item>(list: readonly Item[]): readonly Item[] {
  return list.length > LOOK_BACK ? list.slice(-LOOK_BACK) : list
}

/** Like `appended`, for a list in time order. A late item is moved back by `LOOK_BACK` places at most. */
export function inserted<Item>(
  list: readonly Item[],
  item: Item,
  timeOf: (item: Item) => number,
): readonly Item[] {
  const longer = appended(list, item) as Item[]
  const least = Math.max(0, longer.length - 1 - LOOK_BACK)
  let place = longer.length - 1
  for (; place > least && timeOf(longer[place - 1]) > timeOf(item); place--) longer[place] = longer[place - 1]
  longer[place] = item
  return longer
}
