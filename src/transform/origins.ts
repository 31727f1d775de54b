import type { Node, Program } from 'estree'
import { forEachChild, identifierName, isFunction, namesIn, pathOf, rootOf } from './syntax'

/** `from` is the package that something is imported from, or `GLOBAL`, and `path` leads to it there. */
export interface Origin {
  from: string
  path: string[]
}

export const GLOBAL = ''

/** Tells what a module takes from packages and from the page, so that a variable's name alone decides nothing. */
export class Origins {
  /** Undefined for a name that the module gives to something of its own, in any scope. */
  private readonly declared = new Map<string, Origin | undefined>()

  constructor(program: Program) {
    this.visit(program)
  }

  /** Of `Math.max`, `useState` or `React.useState`. Undefined for what is the module's own. */
  of(node: Node): Origin | undefined {
    const name = identifierName(rootOf(node))
    if (name === undefined) return undefined
    const root = this.declared.has(name) ? this.declared.get(name) : { from: GLOBAL, path: [name] }
    return root && { from: root.from, path: [...root.path, ...pathOf(node).slice(1)] }
  }

  private declare(name: string, origin?: Origin): void {
    this.declared.set(name, this.declared.has(name) ? undefined : origin)
  }

  private visit(node: Node): void {
    if (node.type === 'ImportDeclaration') {
      for (const specifier of node.specifiers) {
        const path = specifier.type === 'ImportSpecifier' ? pathOf(specifier.imported) : []
        this.declare(specifier.local.name, { from: String(node.source.value), path })
      }
    } else if (node.type === 'VariableDeclarator' && node.id.type === 'ObjectPattern') {
      const whole = node.init && this.of(node.init)
      for (const part of node.id.properties) {
        const isMember = whole && part.type === 'Property' && part.value.type === 'Identifier'
        const origin = isMember ? { from: whole.from, path: [...whole.path, ...pathOf(part.key)] } : undefined
        for (const name of namesIn(part.type === 'Property' ? part.value : part)) this.declare(name, origin)
      }
    } else {
      const parameters = isFunction(node) ? node.params : node.type === 'CatchClause' ? [node.param] : []
      for (const pattern of 'id' in node ? [node.id, ...parameters] : parameters)
        for (const name of namesIn(pattern)) this.declare(name)
    }
    forEachChild(node, (child) => this.visit(child))
  }
}
