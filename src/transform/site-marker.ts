import { SiteFlag } from '../model/sites'
import { call, CLOSE, type Edits, passThrough } from './edits'
import type { NewSite, SiteTable } from './site-table'
import { contains, isFunction, nameOf, namesIn, pathOf, type SyntaxNode } from './syntax'

const MUTATING =
  /^(?:push|pop|shift|unshift|splice|sort|reverse|fill|set|add|delete|clear|assign|\$patch|\$reset)$/
const SETTER = /^(?:set[A-Z](?!imeout|nterval)|dispatch$)/
/** What compilers add, and built-ins that start nothing and write nothing. */
const UNMARKED_OWNER =
  /^(?:_(?!ctx$)|\$Refresh|__VUE|(?:jsxs?(?:DEV)?|h|eval|require|console|Math|JSON|String|Number|Boolean|parse(?:Int|Float))$)/

/** What is known of the function that a site stands in, once all of it has been visited. */
export class FunctionSites {
  returnsValue = false
  writes = false
  private readonly calls: { site: NewSite; forwards: boolean }[] = []

  private readonly declared: Set<string>

  constructor(
    readonly name: string | undefined,
    private readonly parameters: readonly SyntaxNode[],
    private readonly outer?: FunctionSites,
  ) {
    this.declared = new Set(parameters.flatMap(namesIn))
  }

  declare(pattern: SyntaxNode | null | undefined): void {
    for (const name of namesIn(pattern)) this.declared.add(name)
  }

  declarerOf(name: string): FunctionSites | undefined {
    return this.declared.has(name) ? this : this.outer?.declarerOf(name)
  }

  addCall(site: NewSite, [url]: readonly SyntaxNode[]): void {
    this.calls.push({ site, forwards: url !== undefined && this.endsInParameter(url) })
  }

  finish(): void {
    if (this.name === undefined || !this.returnsValue || this.writes) return
    for (const { site, forwards } of this.calls)
      site.addFlags(SiteFlag.Returns | (forwards ? SiteFlag.Forwards : 0))
  }

  /** `url`, `BASE + path` and `${BASE}${path}` do. `/users/${id}` names an endpoint of its own. */
  private endsInParameter(url: SyntaxNode): boolean {
    const parts = url.type === 'BinaryExpression' ? [url.left, url.right] : (url.expressions ?? [url])
    const text =
      url.quasis?.map(({ value }) => (value as { raw: string }).raw).join('') ?? String(url.left?.value ?? '')
    const name = parts.at(-1)?.name
    return (
      !/\w\/.*\w[/=]|=/.test(text) &&
      this.parameters.some((parameter) => name !== undefined && (parameter.left ?? parameter).name === name)
    )
  }
}

/** Marks the calls and assignments of the app's own code, so that a request or a write knows its line. */
export class SiteMarker {
  constructor(
    private readonly edits: Edits,
    readonly table: SiteTable,
  ) {}

  /** `outer` is the call, or the optional chain that it ends. Returns what to call once it has been visited. */
  markCall(
    outer: SyntaxNode,
    node: SyntaxNode,
    owner: FunctionSites,
  ): ((heldAwait: boolean) => void) | undefined {
    const first = firstCallOfChain(node)
    const path = pathOf(first.callee)
    if (UNMARKED_OWNER.test(path[0] ?? '') || isUnwrappable(first.callee)) return undefined
    const method = pathOf(node.callee).at(-1) ?? ''
    const mutates = MUTATING.test(method)
    const last = node.arguments?.at(-1)
    const target = mutates ? (method === 'assign' ? pathOf(node.arguments?.[0]) : path.slice(0, -1)) : path
    const readsFirst = SETTER.test(method) && last !== undefined && isMadeFromState(last, method, owner)
    const flags = (mutates ? SiteFlag.Mutates : 0) | (readsFirst ? SiteFlag.ReadsFirst : 0)
    const site = this.table.add((first.callee?.property ?? first).start, nameOf(target), flags, owner.name)
    if (!site) return undefined
    owner.writes ||= SETTER.test(method) && path.length === 1
    owner.addCall(site, first.arguments ?? [])

    const whole = this.edits.around(outer)
    const lastArgument = last && last.type !== 'SpreadElement' ? this.edits.around(last) : undefined
    return (heldAwait) => {
      // The function would be suspended with this call still entered.
      if (heldAwait && !lastArgument) return
      Object.assign(whole, {
        before: passThrough('leave', heldAwait ? 'void 0' : call('enter', site.id)),
        after: CLOSE,
      })
      if (heldAwait && lastArgument)
        Object.assign(lastArgument, { before: passThrough('enterAfter', site.id), after: CLOSE })
    }
  }

  markAssignment(node: SyntaxNode, owner: FunctionSites): void {
    const { left, right, operator = '=' } = node
    if (!left || !right) return
    const isPattern = left.type.endsWith('Pattern')
    if (isPattern ? right.type !== 'AwaitExpression' : !isState(left)) return
    const path = pathOf(left)
    const isPlain = ['=', '??=', '||=', '&&='].includes(operator)
    const readsFirst = operator !== '=' || (!isPattern && mentions(right, path))
    const flags = isPattern ? SiteFlag.Destructures : readsFirst ? SiteFlag.ReadsFirst : 0
    const site = this.table.add(node.start, nameOf(path), flags, owner.name)
    if (!site) return
    owner.writes ||= path[0] === 'this' || path[1] === 'value' || /^(?:inner|text)/.test(path.at(-1) ?? '')
    this.edits.around(right, passThrough(isPlain && !isPattern ? 'assign' : 'update', site.id), CLOSE)
  }

  /** `a.b++` and `delete a.b`. */
  markUpdate(node: SyntaxNode, owner: FunctionSites): void {
    if (!node.argument || !isState(node.argument)) return
    const site = this.table.add(
      node.start,
      nameOf(pathOf(node.argument)),
      node.operator === 'delete' ? 0 : SiteFlag.ReadsFirst,
      owner.name,
    )
    if (site) this.edits.around(node, `(${call('update', site.id)},`, ')')
  }
}

function firstCallOfChain(node: SyntaxNode): SyntaxNode {
  const inner = node.callee?.object
  const isPromiseMethod = /^(?:then|catch|finally|json)$/.test(node.callee?.property?.name ?? '')
  return isPromiseMethod && inner?.type === 'CallExpression' ? firstCallOfChain(inner) : node
}

/** Vite reads the text of `import.meta.hot.accept(…)`, and `super(…)` starts nothing. */
function isUnwrappable(callee: SyntaxNode | undefined): boolean {
  while (callee?.object) callee = callee.object
  return callee?.type === 'MetaProperty' || callee?.type === 'Super'
}

function isState(target: SyntaxNode): boolean {
  if (target.type !== 'MemberExpression' || isUnwrappable(target)) return false
  const path = pathOf(target)
  return (
    !/^(?:_cache|_sfc_|exports$|module$|window$|globalThis$)/.test(path[0] ?? '') &&
    !path.includes('prototype')
  )
}

function mentions(value: SyntaxNode, path: readonly string[]): boolean {
  const text = path.join('.')
  // With a computed key, the same text may be another place.
  return (
    !text.includes('[]') &&
    contains(value, (node) => node.type === 'MemberExpression' && pathOf(node).join('.') === text)
  )
}

/** `setCount(count + 1)` and `setCount((count) => …)`. */
function isMadeFromState(value: SyntaxNode, setter: string, scope: FunctionSites): boolean {
  if (isFunction(value)) return (value.params ?? []).length > 0
  const state = setter.charAt(3).toLowerCase() + setter.slice(4)
  // The `user` of `setUser({ ...user })` is often a reply that has been given the state's name.
  const isTheState = scope.declarerOf(state) === scope.declarerOf(setter)
  return isTheState && !pathOf(value).length && contains(value, (node) => node.name === state)
}
