import MagicString from 'magic-string'
import { RUNTIME_GLOBAL } from '../model/sites'
import type { SyntaxNode } from './syntax'

/** Text around a node. It may be filled in after the node's children have been visited. */
export interface Edit {
  start: number
  end: number
  before: string
  after: string
}

const RUNTIME = `globalThis.${RUNTIME_GLOBAL}`

// Added code names nothing of its module's, so a function that the app turns into text for a worker still runs.

/** Calls a function of the runtime, or does nothing where there is none. */
export const call = (name: string, argument = ''): string => `${RUNTIME}?.${name}(${argument})`

/**
 * Opens a call that gives back its last argument, which `CLOSE` ends. V8 prints an optional call in an error as it
 * prints an `await`, so messages keep their text.
 */
export const passThrough = (name: string, first: string): string =>
  `((${RUNTIME}?.${name}??((_,v)=>v))?.(${first},(`
export const CLOSE = ')))'

/** No edit adds a line. Of two at one place, the one that was added first lies outside. */
export class Edits {
  private readonly list: Edit[] = []
  private readonly statementStarts = new Set<number>()
  private readonly statementEnds = new Set<number>()

  noteStatement({ start, end }: SyntaxNode): void {
    this.statementStarts.add(start)
    this.statementEnds.add(end)
  }

  around({ start, end }: SyntaxNode, before = '', after = ''): Edit {
    const edit = { start, end, before, after }
    this.list.push(edit)
    return edit
  }

  at(position: number, text = ''): Edit {
    return this.around({ type: '', start: position, end: position }, text)
  }

  applyTo(code: string): MagicString | undefined {
    let edited: MagicString | undefined
    for (const { start, end, before, after } of this.list) {
      if (!before && !after) continue
      edited ??= new MagicString(code)
      // After a line with no semicolon, a statement that began with a parenthesis would be read as a call.
      const needsGuard = before.startsWith('(') && this.statementStarts.delete(start)
      if (before) edited.appendRight(start, needsGuard ? `0,${before}` : before)
      // And one that ended with a parenthesis would take the next line's bracket as its own.
      const needsSemicolon = after.endsWith(')') && this.statementEnds.delete(end)
      if (after) edited.prependLeft(end, needsSemicolon ? `${after};` : after)
    }
    return edited
  }
}
