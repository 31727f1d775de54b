const STRING_OR_SLIP = /"[^"\\]*(?:\\.[^"\\]*)*"|-?Infinity|NaN|,(?=\s*[}\]])|\u00A0/g
const CONTROL = /\p{Cc}/gu

/**
 * Mends the slips that have only one meaning: Python's `NaN` and `Infinity`, which JavaScript writes as null,
 * a comma before a closing bracket, the no-break spaces of a paste, and a raw tab or the like in a string.
 */
export function mendJson(text: string): string {
  return text.replace(STRING_OR_SLIP, (found) => {
    if (found[0] === '"') return found.replace(CONTROL, (sign) => JSON.stringify(sign).slice(1, -1))
    return found.length > 1 ? 'null' : ' '
  })
}
