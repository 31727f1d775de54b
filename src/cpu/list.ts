export interface Link<Item> {
  readonly item: Item
  previous: Link<Item> | undefined
  next: Link<Item> | undefined
}

/** A queue from which any item can leave in constant time. */
export class List<Item> {
  first: Link<Item> | undefined
  last: Link<Item> | undefined

  push(item: Item): Link<Item> {
    const link: Link<Item> = { item, previous: this.last, next: undefined }
    if (this.last) this.last.next = link
    else this.first = link
    return (this.last = link)
  }

  remove({ previous, next }: Link<Item>): void {
    if (previous) previous.next = next
    else this.first = next
    if (next) next.previous = previous
    else this.last = previous
  }
}
