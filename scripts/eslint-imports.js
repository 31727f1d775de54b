// Two ESLint rules on relative imports. Both count imports of types, and read .vue files.
import { readFileSync, statSync } from 'node:fs'
import { dirname, relative, resolve, sep } from 'node:path'
import { fileURLToPath } from 'node:url'

const SOURCE = fileURLToPath(new URL('../src', import.meta.url))
const STATIC_IMPORT = /^(?:import|export)\s(?:[^'=]*?\sfrom\s)?'(\.[^'?]*)'/gm

const inSource = (file) => relative(SOURCE, file).replaceAll(sep, '/')
const isFile = (path) => statSync(path, { throwIfNoEntry: false })?.isFile()

function resolveImport(importer, specifier) {
  const path = resolve(dirname(importer), specifier)
  return [`${path}.ts`, path, resolve(path, 'index.ts')].find(isFile)
}

const importsByFile = new Map()

function importsOf(file) {
  // Forgotten soon, as an editor keeps ESLint running while files change.
  if (importsByFile.size === 0) setTimeout(() => importsByFile.clear(), 5000).unref()
  if (!importsByFile.has(file)) {
    const found = [...readFileSync(file, 'utf8').matchAll(STATIC_IMPORT)]
    importsByFile.set(file, found.map(([, specifier]) => resolveImport(file, specifier)).filter(Boolean))
  }
  return importsByFile.get(file)
}

/** The shortest chain of imports from one file to another, if there is one. */
function chainOfImports(from, to) {
  const chains = new Map([[from, [from]]])
  for (const [file, chain] of chains) {
    if (file === to) return chain
    for (const next of importsOf(file)) if (!chains.has(next)) chains.set(next, [...chain, next])
  }
}

function eachImport(context, selector, check) {
  return {
    [selector](node) {
      const specifier = node.source?.value
      const target = specifier?.startsWith?.('.') && resolveImport(context.filename, specifier)
      const message = target && check(target)
      if (message) context.report({ node, message })
    },
  }
}

const DECLARATIONS = 'ImportDeclaration, ExportNamedDeclaration, ExportAllDeclaration'

const noCircle = {
  create: (context) =>
    eachImport(context, DECLARATIONS, (target) => {
      const chain = target !== context.filename && chainOfImports(target, context.filename)
      return chain && `An import circle: ${chain.map(inSource).join(' → ')}.`
    }),
}

const DEEPEST = 3

/** Its option lists the folders of src. Each may import only from those before it. */
const layers = {
  meta: { schema: [{ type: 'array' }] },
  create(context) {
    const [folders] = context.options
    const own = inSource(context.filename).split('/').slice(0, -1)
    if (own.length === 0) return {}
    const rank = folders.indexOf(own[0])
    return {
      Program(node) {
        if (rank < 0) context.report({ node, message: `Give ${own[0]} its place in eslint.config.js.` })
        if (own.length > DEEPEST)
          context.report({ node, message: `No file lies more than ${DEEPEST} folders below src.` })
      },
      ...eachImport(context, `${DECLARATIONS}, ImportExpression`, (target) => {
        const [folder] = inSource(target).split('/')
        const isAllowed = folder === '..' || folders.slice(0, rank + 1).includes(folder)
        return !isAllowed && `Imports run one way: ${own[0]} may not import from ${folder}.`
      }),
    }
  },
}

export default { rules: { 'no-circle': noCircle, layers } }
