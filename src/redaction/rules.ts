/** What a user adds to the built-in rules. */
export interface RedactionRules {
  /** Further names of keys, headers and query parameters. A string matches a whole name, in any case. */
  keys?: readonly (string | RegExp)[]
  /** Text to remove wherever it stands. */
  patterns?: readonly RegExp[]
}

/** A mistyped rule would remove nothing, and nobody would notice. */
export function checkRedactionRules(rules: RedactionRules | undefined): void {
  if (!rules) return
  const { keys = [], patterns = [], ...others } = rules
  const isSound =
    Object.keys(others).length === 0 &&
    Array.isArray(keys) &&
    Array.isArray(patterns) &&
    [...keys.filter((key) => typeof key !== 'string'), ...patterns].every((rule) => rule instanceof RegExp)
  if (!isSound) throw new TypeError("redact must look like { keys: ['ssn', /^tax/i], patterns: [/\\d{9}/] }.")
}

export function isUsersKey(keys: RedactionRules['keys'] = [], name: string): boolean {
  return keys.some((key) =>
    typeof key === 'string' ? key.toLowerCase() === name.toLowerCase() : name.search(key) >= 0,
  )
}
