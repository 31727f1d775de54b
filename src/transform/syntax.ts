import type { Function as FunctionNode, Node, Pattern, Program } from 'estree'

declare module 'estree' {
  /** Vite's parser gives each node its offsets. */
  interface BaseNodeWithoutComments {
    start: number
    end: number
  }
}

export type Range = Pick<Node, 'start' | 'end'>

const isNode = (value: unknown): value is Node =>
  typeof value === 'object' && value !== null && typeof (value as Node).type === 'string'

export function forEachChild(node: Node, visit: (child: Node, key: string) => void): void {
  for (const key in node) {
    const value: unknown = node[key as keyof Node]
    if (isNode(value)) visit(value, key)
    else if (Array.isArray(value)) for (const item of value) if (isNode(item)) visit(item, key)
  }
}

export function isFunction(node: Node): node is FunctionNode {
  const { type } = node
  return type === 'FunctionDeclaration' || type === 'FunctionExpression' || type === 'ArrowFunctionExpression'
}

/** Whether running a node runs one that matches. The bodies of the functions in it run at other times. */
export function runs(node: Node, matches: (node: Node) => boolean): boolean {
  let found = matches(node)
  if (!isFunction(node)) forEachChild(node, (child) => (found ||= runs(child, matches)))
  return found
}

export const identifierName = (node: Node | null | undefined): string | undefined =>
  node?.type === 'Identifier' ? node.name : undefined

/** The variables and members that a pattern assigns to. */
export function targetsIn(pattern: Pattern | null | undefined): Pattern[] {
  switch (pattern?.type) {
    case undefined:
      return []
    case 'ArrayPattern':
      return pattern.elements.flatMap(targetsIn)
    case 'ObjectPattern':
      return pattern.properties.flatMap((part) => targetsIn(part.type === 'Property' ? part.value : part))
    case 'AssignmentPattern':
      return targetsIn(pattern.left)
    case 'RestElement':
      return targetsIn(pattern.argument)
    default:
      return [pattern as Pattern]
  }
}

export function namesIn(pattern: Pattern | null | undefined): string[] {
  return targetsIn(pattern).flatMap((target) => identifierName(target) ?? [])
}

/** Where code may be added at the start of a program or a function, without ending its `'use strict'`. */
export function afterDirectives(statements: Program['body'], otherwise: number): number {
  return statements.find((node) => !('directive' in node && node.directive))?.start ?? otherwise
}

/** `a` of `a.b[c].d`. */
export const rootOf = (node: Node): Node => (node.type === 'MemberExpression' ? rootOf(node.object) : node)

/** `a.b[c].d` as `['a', 'b', '[]', 'd']`. It is empty for what has no name, such as a literal. */
export function pathOf(node: Node | null | undefined): string[] {
  switch (node?.type) {
    case 'Identifier':
    case 'PrivateIdentifier':
      return [node.name]
    case 'ThisExpression':
      return ['this']
    case 'MemberExpression':
      return [...pathOf(node.object), ...(node.computed ? ['[]'] : pathOf(node.property))]
    case 'ChainExpression':
      return pathOf(node.expression)
    case 'CallExpression':
      // Vue's compiler wraps what may be a ref.
      return identifierName(node.callee) === '_unref' ? pathOf(node.arguments[0]) : []
    default:
      return []
  }
}

/** The objects through which Vue's components and templates reach their state. */
export const COMPONENT_SCOPES = new Set(['this', '$setup', '$data', '$props', '$options', '_ctx'])

/** A path as its author thinks of it: `results` for `this.results` or `results.value`. */
export function nameOf(path: readonly string[]): string {
  const steps = path.filter((step, index) =>
    index === 0 ? !COMPONENT_SCOPES.has(step) : step !== 'value' || index > 1,
  )
  return steps.join('.').replaceAll('.[]', '[]')
}

/** Whether an error thrown by `parent` would quote this child, as "a.b(...).c is not a function" quotes `a.b(...)`. */
export function isQuotedInErrors(parent: Node, key: string, isParentQuoted: boolean): boolean {
  switch (parent.type) {
    case 'CallExpression':
    case 'NewExpression':
      return key === 'callee'
    case 'MemberExpression':
      return key === 'object' || isParentQuoted
    case 'TaggedTemplateExpression':
      return key === 'tag'
    case 'SpreadElement':
    case 'YieldExpression':
      return true
    case 'ForOfStatement':
      return key === 'right'
    case 'ClassDeclaration':
    case 'ClassExpression':
      return key === 'superClass'
    case 'VariableDeclarator':
      return key === 'init' && parent.id.type !== 'Identifier'
    case 'AssignmentExpression':
    case 'AssignmentPattern':
      return isParentQuoted || (key === 'right' && parent.left.type.endsWith('Pattern'))
    default:
      return (
        isParentQuoted &&
        !isFunction(parent) &&
        parent.type !== 'AwaitExpression' &&
        parent.type !== 'Property'
      )
  }
}

/** The index of the first of some ascending offsets that is not below `offset`. */
export function indexFrom(offsets: readonly number[], offset: number): number {
  let [low, high] = [0, offsets.length]
  while (low < high) {
    const middle = (low + high) >> 1
    if (offsets[middle] < offset) low = middle + 1
    else high = middle
  }
  return low
}
