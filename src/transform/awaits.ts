import type { AwaitExpression, ForOfStatement, Node, TryStatement } from 'estree'
import { RUNTIME_GLOBAL } from '../model/sites'
import { type Edit, type Edits, WAIT } from './edits'
import { afterDirectives } from './syntax'

const RESUME = `${RUNTIME_GLOBAL}Resume`
/** Resumes only if that has not been done since the last wait. */
const RECOVER = `${RESUME}?.(0,true)`

/**
 * Makes one function keep its cause across each `await`. Nothing is awaited that was not before, so microtasks keep
 * their order. What resumes the cause waits on the stack, and in a variable too where a `catch` or a loop must find it.
 */
export class AwaitMarker {
  private count = 0
  private readonly declaration: Edit | undefined
  private readonly plain: Edit[] = []
  private needsVariable = false

  constructor(
    private readonly edits: Edits,
    body: Node,
  ) {
    if (body.type === 'Program' || body.type === 'BlockStatement')
      this.declaration = edits.at(afterDirectives(body.body, body.start))
  }

  /** `resumesLater` where the node around it does the resuming. */
  markAwait(node: AwaitExpression, resumesLater: boolean): void {
    this.count++
    if (!resumesLater) this.plain.push(this.edits.around(node, '', '))'))
    else this.edits.around(node.argument, `(${this.saving()},(`, '))')
  }

  /** `const [a] = await b` would name any wrapper in its error, so an empty pattern beside it does the resuming. */
  markDeclarator(node: Node): void {
    this.edits.around(node, '', `,{}=${RESUME}(0)`)
  }

  /** `statement` is the loop with its labels. */
  markLoop(statement: Node, { body, await: waitsEachRound }: ForOfStatement): void {
    this.count++
    this.edits.around(statement, `{${this.saving()};`, `;${RESUME}()}`)
    if (!waitsEachRound) this.edits.around(body, `{${RECOVER};`, '}')
    else this.edits.around(body, `{${RESUME}();try{`, `}finally{${RECOVER};${this.saving()}}}`)
  }

  /** A rejected `await` lands in `catch` or `finally` without having resumed. Returns what to call once it has been visited. */
  markTry({ handler, finalizer }: TryStatement): () => void {
    const before = this.count
    const starts = [handler?.body, finalizer].flatMap((block) =>
      block ? this.edits.at(block.start + 1) : [],
    )
    return () => {
      if (this.count === before) return
      this.needsVariable = true
      for (const start of starts) start.before = `${RECOVER};`
    }
  }

  finish(): void {
    const saving = this.needsVariable ? this.saving() : WAIT
    // V8 prints an optional call in an error as it prints an `await`, so messages keep their text.
    for (const edit of this.plain) edit.before = `((${saving})?.(`
    if (this.needsVariable && this.declaration) this.declaration.before = `;var ${RESUME};`
  }

  private saving(): string {
    this.needsVariable = true
    return `${RESUME}=${WAIT}`
  }
}
