import MagicString from 'magic-string'
import { RUNTIME_GLOBAL } from '../model/sites'
import type { Range } from './syntax'

/** Text around a node. It may be filled in after the node's children have been visited. */
export interface Edit extends Range {
  before: string
  after: string
}

// Added code uses one name, which no app has, and only where it is defined. So it works whatever the app shadows or
// replaces, and a function that the app turns into text for a worker still runs there.
const IS_RECORDED = `typeof ${RUNTIME_GLOBAL}=="object"`

// V8 drops a branch that has never run only at a step that it profiles, such as making an array. With a bare function
// there instead, a hot loop runs three times slower.
const FIRST = '[v=>v][0]'
const SECOND = '[(_,v)=>v][0]'

/** Calls a function of the runtime, or does nothing where there is none. */
export const call = (name: string, given: number | string): string =>
  `${IS_RECORDED}&&${RUNTIME_GLOBAL}.${name}(${given})`

/** Saves the cause, and gives a function that resumes it and hands a value back. */
export const WAIT = `${IS_RECORDED}?${RUNTIME_GLOBAL}.wait():${FIRST}`

/** No edit adds a line. Of two at one place, the one that was added first lies outside. */
export class Edits {
  private readonly list: Edit[] = []
  private readonly statementStarts = new Set<number>()
  private readonly statementEnds = new Set<number>()

  noteStatement({ start, end }: Range): void {
    this.statementStarts.add(start)
    this.statementEnds.add(end)
  }

  around({ start, end }: Range, before = '', after = ''): Edit {
    const edit = { start, end, before, after }
    this.list.push(edit)
    return edit
  }

  at(position: number, text = ''): Edit {
    return this.around({ start: position, end: position }, text)
  }

  /** Hands an expression's value through a function of the runtime, as its second argument. */
  passThrough(node: Range & { type: string }, name: string, first: number | string): Edit {
    const open = `(${IS_RECORDED}?${RUNTIME_GLOBAL}.${name}:${SECOND})(${first},`
    return node.type === 'SequenceExpression'
      ? this.around(node, `${open}(`, '))')
      : this.around(node, open, ')')
  }

  applyTo(code: string): MagicString | undefined {
    let edited: MagicString | undefined
    for (const { start, end, before, after } of this.list) {
      if (!before && !after) continue
      edited ??= new MagicString(code)
      // After a line with no semicolon, a statement that began with a parenthesis would be read as a call.
      const needsGuard = before.startsWith('(') && this.statementStarts.delete(start)
      if (before) edited.appendRight(start, needsGuard ? `0,${before}` : before)
      // A statement that ended with a parenthesis would take a bracket on the next line as its own.
      const needsSemicolon = after.endsWith(')') && this.statementEnds.delete(end)
      if (after) edited.prependLeft(end, needsSemicolon ? `${after};` : after)
    }
    return edited
  }
}
