import type { Node, Pattern } from 'estree'
import { SiteFlag } from '../model/sites'
import type { NewSite } from './site-table'
import { identifierName } from './syntax'

/** What is known of the function that a site stands in, once all of it has been visited. */
export class FunctionSites {
  returnsValue = false
  writes = false
  /** It is the constructor of a class that extends none, so its `this` is a new and plain object. */
  makesThis = false
  /** It is a component or an async function, so it is no hot helper, and even a loop of plain sums is worth timing. */
  isTopOfTask = false
  /** While a loop that never waits is being visited: whether it makes a call. */
  loop: { hasCalls: boolean } | undefined
  private readonly calls: { site: NewSite; forwards: boolean }[] = []

  constructor(
    readonly name: string | undefined,
    private readonly parameters: readonly Pattern[],
  ) {}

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

function partsOfUrl(url: Node): [fixedText: string, lastValue: Node | undefined] {
  if (url.type === 'TemplateLiteral')
    return [url.quasis.map(({ value }) => value.raw).join(''), url.expressions.at(-1)]
  if (url.type !== 'BinaryExpression') return ['', url]
  return [url.left.type === 'Literal' ? String(url.left.value) : '', url.right]
}
