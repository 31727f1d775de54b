import type { Node, SimpleCallExpression } from 'estree'
import type { Edits } from './edits'
import { GLOBAL, type Origins } from './origins'
import type { SiteTable } from './site-table'
import { identifierName, pathOf } from './syntax'

const REACT = /^(?:react|preact\/(?:hooks|compat))$/
const VUE_STATE = /^(?:ref|shallowRef|reactive|shallowReactive)$/

/** Hands the runtime what the app declares: Vue's state with its name, and React's state and effects. */
export class DeclarationMarker {
  constructor(
    private readonly edits: Edits,
    private readonly table: SiteTable,
    private readonly origins: Origins,
  ) {}

  mark(node: SimpleCallExpression, parent: Node): boolean {
    const declared = parent.type === 'VariableDeclarator' ? parent.id : undefined
    const pair = declared?.type === 'ArrayPattern' ? declared.elements : undefined
    const origin = this.origins.of(node.callee)
    const called = (origin?.path ?? pathOf(node.callee)).at(-1) ?? ''
    // A later plugin may import what is still a global here. Nuxt's `useState`, which is no hook, gives no pair.
    const isLeftToPlugin = origin?.from === GLOBAL && (pair !== undefined || called.endsWith('Effect'))
    const hook = isLeftToPlugin || REACT.test(origin?.from ?? '') ? called : undefined
    const callback = node.arguments[0]?.type === 'SpreadElement' ? undefined : node.arguments[0]

    if (callback && (hook === 'useEffect' || hook === 'useLayoutEffect')) {
      this.edits.passThrough(callback, 'effect', 0)
    } else if (hook === 'useState') {
      this.markState(node, 'state', pair ?? [declared])
    } else if (callback && hook === 'useReducer') {
      if (this.markState(node, 'reducerState', pair ?? [declared]))
        this.edits.passThrough(callback, 'reducer', 0)
    } else if (pair?.[1] && /^use[A-Z]/.test(called)) {
      this.markState(node, 'declared', pair)
    } else if (declared?.type === 'Identifier' && VUE_STATE.test(called)) {
      this.edits.passThrough(node, 'named', JSON.stringify(declared.name))
    } else return false
    return true
  }

  /** Returns false for generated code, which is left as it is. */
  private markState(node: Node, mark: string, [value, setter]: (Node | null | undefined)[]): boolean {
    const fromSetter = /^set([A-Z])(.*)/.exec(identifierName(setter) ?? '')
    const name = identifierName(value) ?? (fromSetter ? fromSetter[1].toLowerCase() + fromSetter[2] : 'state')
    const site = this.table.add(node, { name })
    if (site) this.edits.passThrough(node, mark, site.id)
    return site !== undefined
  }
}
