import type { Node, Pattern } from 'estree'
import { SiteFlag } from '../model/sites'
import type { Edit } from './edits'
import type { NewSite } from './site-table'
import { identifierName, isFunction, pathOf } from './syntax'

/** A call or an assignment. */
export interface Step {
  /** It stands in a loop that never waits, or in the callback of a method such as `forEach`. */
  repeats: boolean
  /** The last name of what it calls, unless that is imported or global. */
  callee?: string
  /** It calls the function that it stands in. */
  recurses?: boolean
  mark?: { site: NewSite; edit: Edit }
  /** It assigns what may well be a number to what may well be a plain object. */
  mayBeUnmarked?: boolean
}

const ITERATING = /^(?:forEach|map|flatMap|filter|reduce|some|every|find(?:Last)?(?:Index)?|sort|from)$/

/** What is known of the function that a site stands in, once all of it has been visited. */
export class FunctionSites {
  /** Undefined for a callback, and empty where the name is computed. */
  readonly name: string | undefined
  readonly waits: boolean
  readonly isClassMethod: boolean
  /** It is a component or an async function, so it is no hot helper, and even a loop of plain sums is worth timing. */
  readonly isTopOfTask: boolean
  readonly steps: Step[] = []
  returnsValue: boolean
  writes = false
  /** It is the constructor of a class that extends none, so its `this` is a new and plain object. */
  makesThis = false
  /** A loop that never waits is being visited. */
  isInLoop = false
  private readonly isMember: boolean
  private readonly isLoopBody: boolean
  private readonly parameters: readonly Pattern[]
  private readonly calls: { site: NewSite; forwards: boolean }[] = []

  /** `node` is a function, or the module. */
  constructor(node: Node, parent: Node) {
    const { async = false, generator = false, params = [] } = isFunction(node) ? node : {}
    this.name = nameOfFunction(node, parent)
    this.parameters = params
    this.waits = async || generator
    this.isMember = 'key' in parent
    this.isClassMethod = parent.type === 'MethodDefinition'
    this.isTopOfTask = async || /^[A-Z][a-z]/.test(this.name ?? '')
    this.returnsValue = node.type === 'ArrowFunctionExpression' && node.expression
    this.isLoopBody =
      !this.waits && parent.type === 'CallExpression' && ITERATING.test(pathOf(parent.callee).at(-1) ?? '')
  }

  /** `save() { api.save() }` and `save: () => save()` call another function of the same name. */
  isCalledAs(path: readonly string[]): boolean {
    return Boolean(this.name) && path.join('.') === (this.isMember ? `this.${this.name}` : this.name)
  }

  addStep(details: Omit<Step, 'repeats'>): Step {
    const step = { repeats: this.isLoopBody || this.isInLoop, ...details }
    this.steps.push(step)
    return step
  }

  addCall(site: NewSite, url: Node | undefined): void {
    this.calls.push({ site, forwards: url !== undefined && this.endsInParameter(url) })
  }

  finish(): void {
    if (this.name === undefined || !this.returnsValue || this.writes) return
    for (const { site, forwards } of this.calls)
      site.flags |= SiteFlag.Returns | (forwards ? SiteFlag.Forwards : 0)
  }

  /** `url`, `BASE + path` and `${BASE}${path}` end in a parameter, while `/users/${id}` names an endpoint of its own. */
  private endsInParameter(url: Node): boolean {
    const [text, end] = partsOfUrl(url)
    const name = identifierName(end)
    const isIt = (parameter: Pattern): boolean =>
      identifierName(parameter.type === 'AssignmentPattern' ? parameter.left : parameter) === name
    return name !== undefined && !/\w\/.*\w[/=]|=/.test(text) && this.parameters.some(isIt)
  }
}

function nameOfFunction(node: Node, parent: Node): string | undefined {
  if (node.type === 'FunctionDeclaration') return node.id?.name ?? ''
  if (parent.type === 'VariableDeclarator') return identifierName(parent.id) ?? ''
  return 'key' in parent ? (identifierName(parent.key) ?? '') : undefined
}

function partsOfUrl(url: Node): [fixedText: string, lastValue: Node | undefined] {
  if (url.type === 'TemplateLiteral')
    return [url.quasis.map(({ value }) => value.raw).join(''), url.expressions.at(-1)]
  if (url.type !== 'BinaryExpression') return ['', url]
  return [url.left.type === 'Literal' ? String(url.left.value) : '', url.right]
}
