import { copyValue, WRITE_LIMITS } from '../copy-value'
import { secretsIn } from './known-secrets'
import { isSecretHere, REDACTED, revealsNothing, secrecyOf } from './names'
import { noteSecret } from './page-secrets'

/** Empty where none of them could be a secret's. */
const parameters = /* @__PURE__ */ new WeakMap<object, string[]>()

/** The arguments of a call as they may be recorded: without those whose parameters have a secret's name. */
export function withoutSecretArguments(
  type: string,
  action: unknown,
  args: readonly unknown[],
): readonly unknown[] {
  if (typeof action !== 'function' || args.length === 0) return args
  let names = parameters.get(action)
  if (!names) {
    names = parameterNames(Function.prototype.toString.call(action))
    if (names.every((name) => secrecyOf(name) === 'harmless')) names = []
    parameters.set(action, names)
  }
  if (names.length === 0) return args
  const rest = names.at(-1)?.startsWith('...') ? names.at(-1) : undefined
  const surroundings = { isParameter: false, neighbours: `${type} ${names.join(' ')}` }
  return args.map((given, index) => {
    const name = names[index] ?? rest ?? ''
    const secrecy = secrecyOf(name)
    const isSecret = secrecy === 'doubtful' ? isSecretHere(name, given, surroundings) : secrecy === 'secret'
    if (!isSecret || revealsNothing(given)) return given
    for (const secret of secretsIn(copyValue(given, WRITE_LIMITS))) noteSecret(secret, 'seen')
    return REDACTED
  })
}

const TOKEN = /\/\*[^]*?\*\/|\/\/.*|(["'`])(?:\\.|(?!\1)[^\\])*\1|=>|(?:\.{3})?[\p{L}\d_$]+|\S/gu

/** One for each parameter. A destructured one has none: its argument's keys are names already. */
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
