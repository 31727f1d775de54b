import { call, CLOSE, type Edit, type Edits, passThrough } from './edits'
import { afterDirectives, type SyntaxNode } from './syntax'

const WAITING = '__frontcpuWaiting'

/**
 * Makes one function keep its cause across each `await`. Nothing is awaited that was not before, so microtasks keep
 * their order. The cause waits on the stack, and in a variable too where a `catch` or a loop must find it.
 */
export class AwaitMarker {
  /** The awaits met so far in this function, so that a caller can tell whether a node held one. */
  count = 0
  private readonly declaration: Edit | undefined
  private readonly plain: Edit[] = []
  private needsVariable = false

  constructor(
    private readonly edits: Edits,
    body: SyntaxNode,
  ) {
    if (Array.isArray(body.body)) this.declaration = edits.at(afterDirectives(body.body, body.start))
  }

  /** `resumesLater` where the node around it does the resuming. */
  markAwait(node: SyntaxNode, resumesLater: boolean): void {
    this.count++
    if (!resumesLater) this.plain.push(this.edits.around(node, '', CLOSE))
    else if (node.argument) this.edits.around(node.argument, `(${this.saving()},(`, '))')
  }

  /** `const [a] = await b` would name any wrapper in its error, so an empty pattern beside it does the resuming. */
  markDeclarator(node: SyntaxNode): void {
    this.edits.around(node, '', `,{}=${call('resume', WAITING)}??0`)
  }

  /** `statement` is the loop with its labels. */
  markLoop(statement: SyntaxNode, body: SyntaxNode): void {
    this.count++
    this.edits.around(statement, `{${this.saving()};`, `;${call('resume', WAITING)}}`)
    this.edits.around(body, `{${WAITING}=${call('again', WAITING)};`, '}')
  }

  /** Returns what to call once the statement has been visited. */
  markTry({ handler, finalizer }: SyntaxNode): () => void {
    const before = this.count
    const blocks = [handler?.body as SyntaxNode | undefined, finalizer]
    const starts = blocks.flatMap((block) => (block ? this.edits.at(block.start + 1) : []))
    return () => {
      if (this.count === before) return
      this.needsVariable = true
      for (const start of starts) start.before = `${call('recover', WAITING)};`
    }
  }

  finish(): void {
    const saving = this.needsVariable ? this.saving() : call('suspend')
    for (const edit of this.plain) edit.before = passThrough('resume', saving)
    if (this.needsVariable && this.declaration) this.declaration.before = `;var ${WAITING};`
  }

  private saving(): string {
    this.needsVariable = true
    return `${WAITING}=${call('suspend')}`
  }
}
