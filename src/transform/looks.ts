import type { Node } from 'estree'
import type { Basis } from '../model/app-events'
import type { Bases } from './basis'
import type { Edits } from './edits'
import type { SiteTable } from './site-table'
import { pathOf, rootOf, runs } from './syntax'

/** The members of an element that say whether it shows or can be used, and what it stands for. */
const LOOK = /\.(hidden|disabled|className|src|href|style\.(?:display|visibility)|dataset\.\w+)$/
const CLASS_CALL = /\.classList\.(add|remove|toggle)$/

/** The object that lies so many members up a path. */
const ownerOf = (node: Node, steps: number): Node =>
  steps > 0 && node.type === 'MemberExpression' ? ownerOf(node.object, steps - 1) : node

/**
 * Hands the runtime each element whose look a line is about to set. An observer would not tell the line, nor that
 * a hidden element was hidden again.
 */
export class LookMarker {
  constructor(
    private readonly edits: Edits,
    private readonly table: SiteTable,
    private readonly bases: Bases,
    private readonly waits: (node: Node) => boolean,
  ) {}

  mark(node: Node, within: string | undefined): void {
    if (node.type === 'AssignmentExpression') {
      const [, look] = LOOK.exec(`.${pathOf(node.left).join('.')}`) ?? []
      if (!look || node.left.type !== 'MemberExpression' || this.waits(node)) return
      this.add(node.left, look.split('.').length, look, within, this.bases.get(node)?.basis)
    } else if (node.type === 'CallExpression' && node.callee.type === 'MemberExpression') {
      const [, method] = CLASS_CALL.exec(`.${pathOf(node.callee).join('.')}`) ?? []
      const basis = method !== 'toggle' ? 'own' : node.arguments.length === 1 ? 'current' : undefined
      for (const token of method ? node.arguments : [])
        if (token.type === 'Literal' && typeof token.value === 'string' && /^[\w:-]+$/.test(token.value))
          this.add(node.callee, 2, `classList.${token.value}`, within, basis)
    }
  }

  private add(member: Node, steps: number, name: string, within: string | undefined, basis?: Basis): void {
    // To wrap a part of `a?.b.c` would end the chain early.
    const { type } = rootOf(member)
    if (
      type === 'Super' ||
      type === 'MetaProperty' ||
      runs(member, (node) => 'optional' in node && node.optional)
    )
      return
    const site = this.table.add(member, { name, within, basis })
    if (site) this.edits.passThrough(ownerOf(member, steps), 'look', site.id)
  }
}
