import type { AssignmentExpression, MemberExpression, Node, SimpleCallExpression } from 'estree'
import { RUNTIME_GLOBAL, SiteFlag } from '../model/sites'
import type { Bases } from './basis'
import { call, type Edit, type Edits } from './edits'
import type { FunctionSites } from './function-sites'
import { GLOBAL, type Origins } from './origins'
import type { NewSite, SiteTable } from './site-table'
import { COMPONENT_SCOPES, nameOf, pathOf, rootOf, runs, targetsIn } from './syntax'

const MUTATING =
  /^(?:push|pop|shift|unshift|splice|sort|reverse|fill|set|add|delete|clear|assign|\$patch|\$reset)$/
const SETTER = /^(?:set[A-Z](?!imeout|nterval)|dispatch$)/
/** Their functions start no work and write no state, except through callbacks that have marks of their own. */
const INERT_GLOBAL =
  /^(?:Array|Boolean|Date|JSON|Math|Number|Object|String|console|eval|require|parse(?:Int|Float)|(?:en|de)codeURI\w*)$/
/** Of strings, numbers and collections. They take no callback, and no app gives these names to its actions. */
const INERT_METHOD =
  /^(?:to(?:Fixed|\w*String|\w+Case)|trim\w*|includes|indexOf|has|(?:starts|ends)With|slice|pad(?:Start|End)|char\w*At)$/
const INERT_PACKAGE = /^(?:vue|react)$|\/jsx-(?:dev-)?runtime$/
const REF_OR_ELEMENT_KEY = /^(?:value|checked|hidden|open|style|className|inner.+|textContent)$/
const DEPTH_OF_LOOP = `${RUNTIME_GLOBAL}Depth`

/** Marks the calls and assignments of the app's own code, so that a request or a write knows its line. */
export class SiteMarker {
  constructor(
    private readonly edits: Edits,
    private readonly table: SiteTable,
    private readonly origins: Origins,
    private readonly bases: Bases,
    private readonly waits: (node: Node) => boolean,
  ) {}

  /**
   * A loop that never waits is entered once, as if it were a call. Each call in it then only puts its own site in
   * that frame, which is one store. Returns what to call once the loop has been visited.
   */
  markLoop(statement: Node, owner: FunctionSites): (() => void) | undefined {
    if (owner.isInLoop || this.waits(statement)) return undefined
    const edit = this.edits.around(statement)
    const stepsBefore = owner.steps.length
    owner.isInLoop = true
    return () => {
      owner.isInLoop = false
      // Even a loop that only reads the clock gets a frame, by which a slow handler is named.
      const site =
        (owner.steps.length > stepsBefore || owner.isTopOfTask) &&
        this.table.add(statement, { name: owner.name ?? '', within: owner.name })
      if (!site) return
      const [enter, leave] = [
        `const ${DEPTH_OF_LOOP}=${call('enter', site.id)}`,
        call('leave', DEPTH_OF_LOOP),
      ]
      // A loop runs half as long again inside a `try`, so only one that may jump out gets it.
      const jumps = runs(statement, isJump)
      edit.before = jumps ? `{${enter};try{` : `{${enter};`
      edit.after = jumps ? `}finally{${leave}}}` : `;${leave}}`
    }
  }

  /** `outer` is the call, or the optional chain that it ends. */
  markCall(outer: Node, node: SimpleCallExpression, parent: Node, owner: FunctionSites): void {
    const first = firstCallOfChain(node)
    const called = pathOf(node.callee)
    const method = called.at(-1) ?? ''
    const mutates = MUTATING.test(method)
    const step = owner.addStep({
      callee: this.origins.of(node.callee) ? undefined : method,
      recurses: owner.isCalledAs(called),
    })
    if (isUnwrappable(first.callee) || (!mutates && (isOperand(parent) || this.isInert(first.callee)))) return
    const path = pathOf(first.callee)
    const target = mutates ? (method === 'assign' ? pathOf(node.arguments[0]) : path.slice(0, -1)) : path
    const place = first.callee.type === 'MemberExpression' ? first.callee.property : first
    const flags =
      (mutates ? SiteFlag.Mutates : 0) | (parent.type === 'ArrowFunctionExpression' ? SiteFlag.Relays : 0)
    const site = this.add(node, place, target, flags, owner)
    if (!site) return
    owner.writes ||= SETTER.test(method) && path.length === 1
    owner.addCall(site, first.arguments[0])

    if (this.waits(outer)) {
      // The function would be suspended with this call still entered, so it is entered after its last argument.
      const last = lastArgumentOf(node.arguments.some(this.waits) ? node : first)
      if (!last) return
      this.edits.passThrough(outer, 'leaveLate', 0)
      this.edits.passThrough(last, 'enterLate', site.id)
      return
    }
    const inLoop = owner.isInLoop ? this.markInLoop(outer, first, site) : undefined
    if (inLoop) site.flags |= SiteFlag.InLoop
    step.mark = { site, edit: inLoop ?? this.edits.passThrough(outer, 'leave', call('enter', site.id)) }
  }

  markAssignment(node: AssignmentExpression, owner: FunctionSites): void {
    const { left, right, operator } = node
    if (left.type !== 'MemberExpression') {
      // Each member of a pattern is looked up just before it is assigned to.
      for (const target of targetsIn(left))
        if (target.type === 'MemberExpression') this.markBefore(target.object, node, target, owner)
      return
    }
    const isPlain = ['=', '??=', '||=', '&&='].includes(operator)
    const isNumeric = mayBeNumber(right)
    const flags = (isPlain ? 0 : SiteFlag.HidesValue) | (isNumeric ? 0 : SiteFlag.NotANumber)
    const site = this.addAssignment(node, left, flags, owner)
    if (!site) return
    const mayBeUnmarked = isNumeric && mayBePlain(left, owner)
    owner.addStep({ mark: { site, edit: this.edits.passThrough(right, 'assign', site.id) }, mayBeUnmarked })
  }

  /** For an assignment that has no one expression for its value, such as `a.b++` or `delete a.b`. */
  markBefore(marked: Node, assignment: Node, target: MemberExpression, owner: FunctionSites): void {
    const site = this.addAssignment(assignment, target, SiteFlag.HidesValue, owner)
    if (!site) return
    const edit = this.edits.around(marked, `(${call('assign', `${site.id},0`)},`, ')')
    owner.addStep({ mark: { site, edit }, mayBeUnmarked: mayBePlain(target, owner) })
  }

  /** The mark must follow those of the calls within this one. Undefined where it cannot. */
  private markInLoop(outer: Node, first: SimpleCallExpression, { id }: NewSite): Edit | undefined {
    const last = lastArgumentOf(first)
    if (last) return this.edits.passThrough(last, 'at', id)
    if (runs(first, (node) => node !== first && node.type === 'CallExpression')) return undefined
    return this.edits.around(outer, `(${call('at', id)},`, ')')
  }

  private addAssignment(
    node: Node,
    target: MemberExpression,
    flags: number,
    owner: FunctionSites,
  ): NewSite | undefined {
    const path = pathOf(target)
    const key = path.at(-1) ?? ''
    const isNew = owner.makesThis && target.object.type === 'ThisExpression'
    // Vue's compiler keeps a template's handlers and static nodes in `_cache[0]` and so on.
    const isCache = path[0] === '_cache' && target.property.type === 'Literal'
    if (isNew || isCache || isUnwrappable(target) || path.includes('prototype')) return undefined
    owner.writes ||= path[0] === 'this' || path[1] === 'value' || /^(?:inner|text)/.test(key)
    const mayBeRef = key === 'value' || (path.length === 2 && COMPONENT_SCOPES.has(path[0]))
    return this.add(node, target, path, flags | SiteFlag.Assigns | (mayBeRef ? SiteFlag.MayBeRef : 0), owner)
  }

  private add(
    node: Node,
    place: Node,
    path: string[],
    flags: number,
    owner: FunctionSites,
  ): NewSite | undefined {
    return this.table.add(place, { name: nameOf(path), flags, within: owner.name, ...this.bases.get(node) })
  }

  private isInert(callee: Node): boolean {
    if (callee.type === 'MemberExpression' && INERT_METHOD.test(pathOf(callee).at(-1) ?? '')) return true
    const origin = this.origins.of(callee)
    return origin?.from === GLOBAL
      ? INERT_GLOBAL.test(origin.path[0])
      : INERT_PACKAGE.test(origin?.from ?? '')
  }
}

/** A call whose result is added, compared or put in a text computes something, and is no step towards a request. */
const isOperand = ({ type }: Node): boolean => type === 'BinaryExpression' || type === 'TemplateLiteral'

/** Refs, a component's own members and elements are told by their mark alone, since no stack is taken for them. */
function mayBePlain(target: MemberExpression, { isClassMethod }: FunctionSites): boolean {
  const [root, ...keys] = pathOf(target)
  if (COMPONENT_SCOPES.has(root) && !isClassMethod) return false
  return !keys.some((key) => REF_OR_ELEMENT_KEY.test(key))
}

function mayBeNumber(value: Node): boolean {
  if (value.type === 'Literal') return typeof value.value === 'number'
  if (value.type === 'BinaryExpression' && value.operator === '+')
    return [value.left, value.right].every(mayBeNumber)
  return !/^(?:Template|Object|Array|New)/.test(value.type)
}

const isJump = (node: Node): boolean =>
  node.type === 'ReturnStatement' ||
  ((node.type === 'BreakStatement' || node.type === 'ContinueStatement') && Boolean(node.label))

function firstCallOfChain(node: SimpleCallExpression): SimpleCallExpression {
  const { callee } = node
  if (callee.type !== 'MemberExpression' || callee.object.type !== 'CallExpression') return node
  const isPromiseMethod = /^(?:then|catch|finally|json)$/.test(pathOf(callee).at(-1) ?? '')
  return isPromiseMethod ? firstCallOfChain(callee.object) : node
}

function lastArgumentOf(node: SimpleCallExpression): Node | undefined {
  const last = node.arguments.at(-1)
  return last?.type === 'SpreadElement' ? undefined : last
}

/** Vite reads the text of `import.meta.hot.accept(…)`, and `super` cannot stand alone. */
function isUnwrappable(node: Node): boolean {
  const { type } = rootOf(node)
  return type === 'MetaProperty' || type === 'Super'
}
