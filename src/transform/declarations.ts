import { CLOSE, type Edits, passThrough } from './edits'
import type { SiteTable } from './site-table'
import { pathOf, type SyntaxNode } from './syntax'

const REACT = /^(?:react|preact\/(?:hooks|compat))$/
const VUE_STATE = /^(?:ref|shallowRef|reactive|shallowReactive)$/

/** Hands the runtime what the app declares: Vue's state with its name, and React's state and effects. */
export class DeclarationMarker {
  /** By local name: what it is called in React, or `*` for the whole of React. */
  private readonly fromReact = new Map<string, string>()

  constructor(
    private readonly edits: Edits,
    private readonly table: SiteTable,
    program: SyntaxNode,
  ) {
    for (const { type, source, specifiers = [] } of program.body as SyntaxNode[]) {
      if (type !== 'ImportDeclaration' || !REACT.test(String(source?.value))) continue
      for (const { local, imported } of specifiers)
        this.fromReact.set(local?.name ?? '', imported?.name ?? '*')
    }
  }

  /** Returns whether the call was one of these. */
  mark(node: SyntaxNode, parent: SyntaxNode): boolean {
    const path = pathOf(node.callee)
    const declared = parent.type === 'VariableDeclarator' ? parent.id : undefined
    const imported = this.fromReact.get(path[0])
    const hook = imported === '*' ? path[1] : imported
    const callback = node.arguments?.[0]?.type === 'SpreadElement' ? undefined : node.arguments?.[0]

    if (callback && (hook === 'useEffect' || hook === 'useLayoutEffect')) {
      this.edits.around(callback, passThrough('effect', '0'), CLOSE)
      return true
    }
    if (hook === 'useState' || (callback && hook === 'useReducer')) {
      const [value, setter] = declared?.elements ?? [declared]
      const fromSetter = /^set([A-Z])(.*)/.exec(setter?.name ?? '')
      const name = value?.name ?? (fromSetter ? fromSetter[1].toLowerCase() + fromSetter[2] : 'state')
      const site = this.table.add(node.start, name)
      if (!site) return true
      this.edits.around(node, passThrough(hook === 'useState' ? 'state' : 'reducerState', site.id), CLOSE)
      if (callback && hook === 'useReducer') this.edits.around(callback, passThrough('reducer', '0'), CLOSE)
      return true
    }
    if (!declared?.name || path.length !== 1 || !VUE_STATE.test(path[0])) return false
    this.edits.around(node, passThrough('named', JSON.stringify(declared.name)), CLOSE)
    return true
  }
}
