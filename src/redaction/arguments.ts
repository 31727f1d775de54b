const known = /* @__PURE__ */ new WeakMap<object, { count: number; names: string }>()

/** The names under which `action` takes so many arguments, joined by commas. Redaction judges each by its name. */
export function parametersOf(action: unknown, count: number): string | undefined {
  if (typeof action !== 'function' || count === 0) return undefined
  let last = known.get(action)
  if (last?.count !== count) {
    const names = parameterNames(Function.prototype.toString.call(action))
    const rest = names.at(-1)?.startsWith('...') ? names.at(-1) : undefined
    last = { count, names: Array.from({ length: Math.min(count, 100) }, (_, at) => names[at] ?? rest).join() }
    known.set(action, last)
  }
  return last.names
}

const TOKEN = /\/\*[^]*?\*\/|\/\/.*|(["'`])(?:\\.|(?!\1)[^\\])*\1|=>|(?:\.{3})?[\p{L}\d_$]+|\S/gu

/** Gives a name for each parameter. A destructured one has none, since its argument's keys are names already. */
function parameterNames(source: string): string[] {
  const names = ['']
  let depth = 0
  let previous = ''
  for (const [token] of source.matchAll(TOKEN)) {
    if (/^\/[/*]/.test(token)) continue
    if (depth === 0 && token === '=>') return [previous]
    if (token === '(' || (depth > 0 && '[{'.includes(token))) depth++
    else if (depth > 0 && ')]}'.includes(token)) {
      if (--depth === 0) break
    } else if (depth === 1 && token === ',') names.push('')
    else if (depth === 1 && (previous === '(' || previous === ',')) names[names.length - 1] = token
    previous = token
  }
  return names
}
