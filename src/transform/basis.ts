// What each value that the app writes is made of, as far as the text of its own function shows.
import type { AssignmentExpression, Node, Pattern, SimpleCallExpression, UpdateExpression } from 'estree'
import type { Basis } from '../model/app-events'
import type { SiteRow } from '../model/sites'
import { blanksOf } from './blanks'
import { forEachChild, identifierName, isFunction, namesIn, pathOf } from './syntax'

/** The callbacks of these run after a wait, and go on with the work of the function around them. */
const WAITING_CALLS = new Set(['then', 'catch', 'finally', 'setTimeout'])
const PURE_GLOBALS =
  /^(?:undefined|NaN|Infinity|Array|Boolean|JSON|Map|Math|Number|Object|Set|String|parse\w+)$/
const CLOCKS_AND_DICE = /^(?:Date\.now|performance\.now|Math\.random|crypto\.\w+)$/
const MAX_DEPTH = 40

/** What the text of each assignment and each call shows of the values that it writes. */
export type Bases = ReadonlyMap<Node, Pick<SiteRow, 'basis' | 'blanks'>>

type Assignment = AssignmentExpression | UpdateExpression

interface Binding {
  scope: Scope
  /** Where it is declared. */
  at: number
  /** Each expression that is assigned to it. A parameter has none. */
  sources: { node: Node; scope: Scope }[]
  /** It is handed to a `then`, a `catch` or a `for await`. */
  isAwaited?: boolean
  /** For the second name of `const [value, setValue] = …`: the first. */
  sets?: string
}

class Scope {
  readonly bindings = new Map<string, Binding>()
  /** Where each of its waits ends. A callback that follows a wait has one before its first line. */
  readonly waits: number[] = []

  constructor(
    readonly outer?: Scope,
    readonly continuesOuter = false,
  ) {}

  find(name: string | undefined): Binding | undefined {
    return this.bindings.get(name ?? '') ?? this.outer?.find(name)
  }

  declare(pattern: Pattern | null | undefined, details?: Partial<Binding>): void {
    for (const name of namesIn(pattern)) {
      // Two blocks may each declare one name, which then stands for both.
      const sources = [...(this.bindings.get(name)?.sources ?? []), ...(details?.sources ?? [])]
      this.bindings.set(name, { scope: this, at: pattern?.start ?? 0, ...details, sources })
    }
  }

  /** Whether it is this very call of the function, or the one that it continues, that holds the binding. */
  holds(binding: Binding): boolean {
    if (binding.scope === this) return this.outer !== undefined
    return this.continuesOuter && this.outer?.holds(binding) === true
  }

  waitsBetween(from: number, to: number): boolean {
    const isHere = this.waits.some((wait) => from < wait && wait <= to)
    return isHere || (this.continuesOuter && this.outer?.waitsBetween(from, to) === true)
  }
}

/** One assignment, or one call of a setter. */
class Write {
  constructor(
    private readonly node: Node,
    private readonly scope: Scope,
    private readonly scopes: ReadonlyMap<Node, Scope>,
    /** The path by which the code reads the old value. */
    private readonly target: readonly string[],
    /** For a React state, which is read as it was at the render: the component that declares it. */
    private readonly component?: Scope,
  ) {}

  basisOf(value: Node): Basis | undefined {
    return this.dependence(value, this.scope, 0) ?? (this.isOwn(value, this.scope, 0) ? 'own' : undefined)
  }

  readAt(offset: number): Basis {
    return this.scope.waitsBetween(offset, this.node.end) ? 'earlier' : 'current'
  }

  private isTarget(node: Node, scope: Scope): boolean {
    const { target } = this
    if (node.type !== 'Identifier' && node.type !== 'MemberExpression') return false
    const isSameVariable =
      target[0] === 'this' || scope.find(target[0]) === (this.component ?? this.scope).find(target[0])
    return isSameVariable && pathOf(node).join() === target.join()
  }

  private dependence(node: Node, outer: Scope, depth: number): Basis | undefined {
    const scope = this.scopes.get(node) ?? outer
    if (node.type === 'AwaitExpression' || depth > MAX_DEPTH) return undefined
    if (this.isTarget(node, scope)) return this.readAt(this.component ? -1 : node.start)
    if (isClockOrDice(node)) return this.readAt(node.start) === 'current' ? 'current' : undefined
    const binding = node.type === 'Identifier' ? scope.find(node.name) : undefined
    const sources = binding && this.scope.holds(binding) ? binding.sources : []
    const found = [
      ...sources
        .filter((source) => source.node.end <= node.start)
        .map((source) => this.dependence(source.node, source.scope, depth + MAX_DEPTH / 4)),
      ...this.partsOf(node, scope).map((part) => this.dependence(part, scope, depth + 1)),
    ]
    // In `isFirstPage ? page : [...rows, ...page]`, the text does not tell which it was.
    if (node.type === 'ConditionalExpression' && found[1] !== found[2]) return found[0]
    return (['current', 'earlier'] as const).find((basis) => found.includes(basis))
  }

  private isOwn(node: Node, outer: Scope, depth: number, isWhole = true): boolean {
    const scope = this.scopes.get(node) ?? outer
    if (node.type === 'AwaitExpression') return true
    if (node.type === 'ThisExpression' || isClockOrDice(node) || depth > MAX_DEPTH) return false
    if (node.type !== 'Identifier') {
      const lookedInto = 'object' in node ? node.object : 'callee' in node && node.callee
      return this.partsOf(node, scope).every((part) =>
        this.isOwn(part, scope, depth + 1, part !== lookedInto),
      )
    }
    const binding = scope.find(node.name)
    if (!binding) return PURE_GLOBALS.test(node.name)
    // It belongs to a function within the value, as the `item` of `items.map((item) => item.id)` does.
    if (binding.at > this.node.start && binding.at < this.node.end) return true
    if (!this.scope.holds(binding)) return false
    if (binding.isAwaited) return true
    // An object that was at hand before the wait may have been changed since, but a variable has not.
    const isKept = binding.sources.length <= 1 && this.scope.waitsBetween(binding.at, this.node.end)
    if (isWhole && isKept) return true
    const isOwnSource = (source: Binding['sources'][number]): boolean =>
      source.scope === binding.scope && this.isOwn(source.node, source.scope, depth + MAX_DEPTH / 4)
    return binding.sources.length > 0 && binding.sources.every(isOwnSource)
  }

  /** What a value is worked out from. The fields that `{ ...old, text }` copies are not changed by the write. */
  private partsOf(node: Node, scope: Scope): Node[] {
    const parts: Node[] = []
    forEachChild(node, (child, key) => {
      const isOnlyAName =
        key === 'params' ||
        key === 'id' ||
        (/^(?:property|key)$/.test(key) && 'computed' in node && !node.computed)
      const isCopy =
        key === 'properties' && child.type === 'SpreadElement' && this.isTarget(child.argument, scope)
      if (!isOnlyAName && !isCopy) parts.push(child)
    })
    return parts
  }
}

function isClockOrDice(node: Node): boolean {
  if (node.type === 'NewExpression')
    return identifierName(node.callee) === 'Date' && node.arguments.length === 0
  return node.type === 'CallExpression' && CLOCKS_AND_DICE.test(pathOf(node.callee).join('.'))
}

export function basesOf(program: Node): Bases {
  const bases = new Map<Node, Pick<SiteRow, 'basis' | 'blanks'>>()
  const scopes = new Map<Node, Scope>()
  const writes: [Assignment | SimpleCallExpression, Scope][] = []

  function visit(node: Node, parent: Node, scope: Scope): void {
    const { type } = node
    const reset = blanksOf(node)
    if (reset) bases.set(reset.at, { blanks: reset.blanks })
    if (isFunction(node)) {
      const waiter = parent.type === 'CallExpression' ? pathOf(parent.callee).at(-1) : undefined
      const isAwaited = WAITING_CALLS.has(waiter ?? '')
      if ('id' in node) scope.declare(node.id)
      scopes.set(node, (scope = new Scope(scope, isAwaited)))
      if (isAwaited) scope.waits.push(node.start)
      for (const parameter of node.params) scope.declare(parameter, { isAwaited })
    } else if (type === 'VariableDeclarator') {
      const { id, init } = node
      scope.declare(id, { sources: init ? [{ node: init, scope }] : [] })
      const [value, setter] = id.type === 'ArrayPattern' ? id.elements.map(identifierName) : []
      const binding = init?.type === 'CallExpression' ? scope.find(setter) : undefined
      if (binding) binding.sets = value ?? ''
    } else if (type === 'AwaitExpression') scope.waits.push(node.end)
    else if (type === 'CatchClause') scope.declare(node.param, { isAwaited: true })
    else if (type === 'AssignmentExpression' || type === 'UpdateExpression' || type === 'CallExpression')
      writes.push([node, scope])

    forEachChild(node, (child) => visit(child, node, scope))
    if (type === 'ForOfStatement' && node.await) {
      scope.waits.push(node.right.end)
      if (node.left.type === 'VariableDeclaration')
        scope.declare(node.left.declarations[0].id, { isAwaited: true })
    }
  }

  visit(program, program, new Scope())
  for (const [node, scope] of writes) {
    if (node.type === 'CallExpression') continue
    const [target, value] = node.type === 'UpdateExpression' ? [node.argument, node] : [node.left, node.right]
    scope.find(identifierName(target))?.sources.push({ node: value, scope })
  }
  for (const [node, scope] of writes) {
    const basis =
      node.type === 'CallExpression'
        ? basisOfCall(node, scope, scopes)
        : basisOfAssignment(node, scope, scopes)
    if (basis) bases.set(node, { ...bases.get(node), basis })
  }
  return bases
}

function basisOfAssignment(node: Assignment, scope: Scope, scopes: Map<Node, Scope>): Basis | undefined {
  if (node.type === 'UpdateExpression') return 'current'
  const { left, right, operator } = node
  if (left.type !== 'MemberExpression') return undefined
  const write = new Write(node, scope, scopes, pathOf(left))
  return operator === '=' ? write.basisOf(right) : write.readAt(node.start)
}

/** Only a setter is known to write its argument: a state hook's, a class component's, or a Svelte rune's. */
function basisOfCall(node: SimpleCallExpression, scope: Scope, scopes: Map<Node, Scope>): Basis | undefined {
  const callee = pathOf(node.callee).join('.')
  const [first, second] = node.arguments
  if (callee === '$.set' && second) return new Write(node, scope, scopes, pathOf(first)).basisOf(second)
  const setter = scope.find(identifierName(node.callee))
  const state = callee === 'this.setState' ? 'this.state' : setter?.sets
  if (state === undefined || !first) return undefined
  const updater = scopes.get(first)
  if (!updater || !isFunction(first))
    return new Write(node, scope, scopes, state.split('.'), setter?.scope).basisOf(first)
  const { body } = first
  const [old] = first.params
  if (old && old.type !== 'Identifier') return 'current'
  // An updater sees the variables of the function that calls the setter, as if it were a part of it.
  const inline = Object.assign(new Scope(scope, true), { bindings: updater.bindings })
  return new Write(body, inline, scopes, [old?.name ?? '']).basisOf(body)
}
