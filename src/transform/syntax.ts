/** An ESTree node, as Vite's own parser gives it. Only the members that the transform reads are named. */
export interface SyntaxNode {
  type: string
  start: number
  end: number
  name?: string
  value?: unknown
  operator?: string
  directive?: string
  computed?: boolean
  await?: boolean
  argument?: SyntaxNode | null
  arguments?: SyntaxNode[]
  body?: SyntaxNode | SyntaxNode[]
  callee?: SyntaxNode
  elements?: (SyntaxNode | null)[]
  expression?: SyntaxNode | boolean
  expressions?: SyntaxNode[]
  finalizer?: SyntaxNode | null
  handler?: SyntaxNode | null
  id?: SyntaxNode | null
  imported?: SyntaxNode
  init?: SyntaxNode | null
  key?: SyntaxNode
  left?: SyntaxNode
  local?: SyntaxNode
  object?: SyntaxNode
  params?: SyntaxNode[]
  properties?: SyntaxNode[]
  property?: SyntaxNode
  quasis?: SyntaxNode[]
  right?: SyntaxNode
  source?: SyntaxNode | null
  specifiers?: SyntaxNode[]
}

const isNode = (value: unknown): value is SyntaxNode =>
  typeof value === 'object' && value !== null && typeof (value as SyntaxNode).type === 'string'

export function forEachChild(node: SyntaxNode, visit: (child: SyntaxNode, key: string) => void): void {
  for (const key in node) {
    const value: unknown = node[key as keyof SyntaxNode]
    if (isNode(value)) visit(value, key)
    else if (Array.isArray(value)) for (const item of value) if (isNode(item)) visit(item, key)
  }
}

export function isFunction({ type }: SyntaxNode): boolean {
  return type === 'FunctionDeclaration' || type === 'FunctionExpression' || type === 'ArrowFunctionExpression'
}

export function contains(node: SyntaxNode, matches: (node: SyntaxNode) => boolean): boolean {
  let found = matches(node)
  forEachChild(node, (child, key) => {
    const isOnlyAName = (key === 'property' || key === 'key') && !node.computed
    found ||= !isOnlyAName && contains(child, matches)
  })
  return found
}

/** The names that a parameter or a declaration binds. */
export function namesIn(pattern: SyntaxNode | null | undefined): string[] {
  if (!pattern) return []
  if (pattern.type === 'Identifier') return [pattern.name ?? '']
  const parts = pattern.elements ??
    pattern.properties ?? [pattern.left ?? pattern.argument ?? (pattern.value as SyntaxNode)]
  return parts.flatMap(namesIn)
}

/** Where code may be added at the start of a program or a function, without ending its `'use strict'`. */
export function afterDirectives(statements: readonly SyntaxNode[], otherwise: number): number {
  return statements.find(({ directive }) => typeof directive !== 'string')?.start ?? otherwise
}

/** `a.b[c].d` as `['a', 'b', '[]', 'd']`. It is empty for what has no name, such as a literal. */
export function pathOf(node: SyntaxNode | null | undefined): string[] {
  switch (node?.type) {
    case 'Identifier':
    case 'PrivateIdentifier':
      return [node.name ?? '']
    case 'ThisExpression':
      return ['this']
    case 'MemberExpression':
      return [...pathOf(node.object), ...(node.computed ? ['[]'] : pathOf(node.property))]
    case 'ChainExpression':
      return pathOf(node.expression as SyntaxNode)
    case 'CallExpression':
      // Vue's compiler wraps what may be a ref.
      return node.callee?.name === '_unref' ? pathOf(node.arguments?.[0]) : []
    default:
      return []
  }
}

const COMPILER_SCOPES = new Set(['this', '$setup', '$data', '$props', '$options', '_ctx'])

/** A path as its author thinks of it: `results` for `this.results` or `results.value`. */
export function nameOf(path: readonly string[]): string {
  const steps = path.filter((step, index) =>
    index === 0 ? !COMPILER_SCOPES.has(step) : step !== 'value' || index > 1,
  )
  return steps.join('.').replaceAll('.[]', '[]')
}

/** Whether an error thrown by `parent` would quote this child, as "a.b(...).c is not a function" quotes `a.b(...)`. */
export function isQuotedInErrors(parent: SyntaxNode, key: string, isParentQuoted: boolean): boolean {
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
      return key === 'init' && parent.id?.type !== 'Identifier'
    case 'AssignmentExpression':
    case 'AssignmentPattern':
      return isParentQuoted || (key === 'right' && Boolean(parent.left?.type.endsWith('Pattern')))
    default:
      return (
        isParentQuoted &&
        !isFunction(parent) &&
        parent.type !== 'AwaitExpression' &&
        parent.type !== 'Property'
      )
  }
}
