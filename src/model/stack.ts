import type { CallSource } from './call-source'

/** A place in the code as it ran. `file` is the script's whole address. */
export interface StackFrame extends CallSource {
  /** This is the function's name, as the engine wrote it. */
  name?: string
  raw: string
}

// Parentheses stay in an address, as frameworks put them in paths: `/routes/(shop)/+page.svelte`.
const V8_FRAME = /^at (?:async )?(?:(.*?) \((.+):(\d+):(\d+)\)|()(.+):(\d+):(\d+))$/
const GECKO_OR_WEBKIT_FRAME = /^([^@]*)@(.+):(\d+):(\d+)$/
/** Code that was given to `eval` with no `sourceURL` has no address of its own. */
const UNNAMED_CODE = /<anonymous>| > (?:eval|Function)/

/** Innermost first, in the notation of any engine. A frame with no place, as a built-in's, is left out. */
export function framesOf(stack: string): StackFrame[] {
  return stack.split('\n').flatMap((text) => {
    const raw = text.trim()
    const match = V8_FRAME.exec(raw) ?? GECKO_OR_WEBKIT_FRAME.exec(raw)
    if (!match) return []
    const [name, file, line, column] = match.slice(1).filter((part) => part !== undefined)
    if (UNNAMED_CODE.test(file)) return []
    return { name: name || undefined, file, line: Number(line), column: Number(column), raw }
  })
}
