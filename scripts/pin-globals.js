// An app's classic script may declare its own `Event`, `Map` or `history`, and that hides the browser's from every
// other script. So the first of our scripts on a page keeps each global that any of them uses, and all use those.
import { readFileSync, writeFileSync } from 'node:fs'
import { analyze } from 'eslint-scope'
import globals from 'globals'
import { parseAst } from 'vite'

/** Constants, and those that change or throw as they are read. */
const UNPINNED =
  /^(?:undefined|NaN|Infinity|globalThis|\w+Storage|caches|event|name|(?:inner|outer)(?:Width|Height)|scroll[XY]|devicePixelRatio)$/

function globalsIn(code) {
  const { globalScope } = analyze(parseAst(code, { range: true }), { ecmaVersion: 2022 })
  return globalScope.through
    .map(({ identifier }) => identifier.name)
    .filter((name) => (name in globals.browser || name in globals.builtin) && !UNPINNED.test(name))
}

/** `scripts` maps each built file to the variable that it declares. */
export function pinGlobals(scripts) {
  const codeOf = (file) => readFileSync(file, 'utf8')
  const names = `{${[...new Set([...scripts.keys()].map(codeOf).flatMap(globalsIn))]}}`
  const kept = `globalThis[Symbol.for("frontcpu.globals")]??=((${names})=>(${names}))(globalThis)`
  for (const [file, variable] of scripts) {
    const run = `(globalThis,${names})=>{${codeOf(file).trim()};return ${variable}}`
    writeFileSync(file, `var ${variable}=(${run})(globalThis,${kept});\n`)
  }
}
