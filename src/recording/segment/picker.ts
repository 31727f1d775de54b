let pickers = 0

/** Reads a few keys of an encoded object without building the rest. */
export class Picker {
  readonly values: unknown[]
  readonly number = pickers++

  constructor(readonly keys: readonly string[]) {
    this.values = keys.map(() => undefined)
  }

  /** Where each of an object's values goes, or −1, as far as the last that is wanted. */
  slotsOf(keys: readonly string[]): number[] {
    const slots = keys.map((key) => this.keys.indexOf(key))
    while (slots.at(-1) === -1) slots.pop()
    return slots
  }
}
