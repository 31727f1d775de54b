/** A map of results that can be worked out again. When it is full it forgets them all, which keeps a look-up cheap. */
export class Cache<Key, Value> extends Map<Key, Value> {
  constructor(private readonly capacity: number) {
    super()
  }

  override set(key: Key, value: Value): this {
    if (this.size >= this.capacity) this.clear()
    return super.set(key, value)
  }
}
