import { SourceMap, type SourceMapPayload } from 'node:module'
import type { CallLines } from '../../page/call-lines'

const CALL = /(?<![\w$])[\w$]+(?=\s?(?:\?\.)?\()/g
const PROLOGUE = /^(?:#!.*\n)?(?:\s*(['"])use strict\1;?)?/

function callLinesOf(code: string, sourceMap: SourceMapPayload): CallLines {
  const map = new SourceMap(sourceMap)
  const sites: CallLines = []
  code.split('\n').forEach((text, line) => {
    for (const { index: column } of text.matchAll(CALL)) {
      const entry = map.findEntry(line, column)
      if (!('originalLine' in entry) || entry.generatedLine !== line) continue
      sites.push([line + 1, column + 1, entry.originalLine + 1, entry.originalColumn + 1])
    }
  })
  return sites
}

/**
 * Stacks tell places in compiled code, and a later edit would spoil any mapping made afterwards. So each module
 * tells the page where its calls stand in the source as it loads. It adds no line, so its own map still holds.
 */
export function withCallLines(code: string, file: string, sourceMap: SourceMapPayload | undefined): string {
  const sites = sourceMap ? callLinesOf(code, sourceMap) : []
  const registration = `;globalThis[Symbol.for("frontcpu.module")]?.(${JSON.stringify(file)},${JSON.stringify(sites)});`
  return code.replace(PROLOGUE, (prologue) => prologue + registration)
}
