// Raise the number when a shared value's members change, to keep unlike copies of the library apart.
const STATE = /* @__PURE__ */ Symbol.for('frontcpu.page-state.1')

/** The one value of that name on the page, whichever copy of the library asks. */
export function pageWide<Value>(name: string, create: () => Value): () => Value {
  let value: Value | undefined
  return () =>
    (value ??= (((globalThis as { [STATE]?: Record<string, unknown> })[STATE] ??= {})[name] ??=
      create()) as Value)
}
