import { type DefaultTreeAdapterMap, html as HTML, parse, type Token } from 'parse5'

export interface InlineScript extends Token.Location {
  code: string
}

const CLASSIC_TYPE = /^\s*(?:(?:text|application)\/(?:x-)?(?:java|ecma)script)?\s*$/i

/** The classic scripts that a browser would run from a page's own text, in order. */
export function inlineScriptsOf(html: string): InlineScript[] {
  function scriptsIn(node: DefaultTreeAdapterMap['node']): InlineScript[] {
    if (!('childNodes' in node)) return []
    if (!('attrs' in node) || node.tagName !== 'script') return node.childNodes.flatMap(scriptsIn)
    const isClassic = node.attrs.every(({ name, value }) =>
      name === 'type' ? CLASSIC_TYPE.test(value) : name !== 'src',
    )
    const text = node.childNodes[0]?.sourceCodeLocation
    // The text of an SVG's script is escaped, and the text of the parser's node has its line ends changed.
    if (!isClassic || !text || node.namespaceURI !== HTML.NS.HTML) return []
    return [{ ...text, code: html.slice(text.startOffset, text.endOffset) }]
  }
  return scriptsIn(parse(html, { sourceCodeLocationInfo: true }))
}
