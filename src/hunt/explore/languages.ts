// In another language every control has another name, and nothing that was seen before would be found again.
import type { Control } from './survey'

const LETTERS = [...'abcdefghijklmnopqrstuvwxyz']
let ownNames: string[] | undefined

/** What each language calls itself, which is how a switch lists it. A filter says "German" instead. */
function namesOfLanguages(): string[] {
  const codes = LETTERS.flatMap((first) => LETTERS.map((second) => first + second))
  return Intl.DisplayNames.supportedLocalesOf([...codes, 'zh-Hans', 'zh-Hant']).map((code) =>
    String(new Intl.DisplayNames(code, { type: 'language' }).of(code)).toLowerCase(),
  )
}

export function switchesLanguage({ name, values = [name] }: Control): boolean {
  const known = (ownNames ??= namesOfLanguages())
  const named = values.filter((value) => known.includes(value.toLowerCase().replace(/\s*\(.*/, '')))
  return named.length > values.length / 2
}
