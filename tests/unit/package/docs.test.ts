import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import ts from 'typescript'
import { expect, test } from 'vitest'
import { PUBLIC_ENTRIES } from '../../../scripts/entries.js'
import { parseQuery } from '../../../src/logging/client/query-language'

const root = fileURLToPath(new URL('../../..', import.meta.url))
const pages = ['README.md', ...readdirSync(join(root, 'docs')).map((name) => `docs/${name}`)]
  .filter((name) => name.endsWith('.md'))
  .map((name) => ({ name, path: join(root, name), text: readFileSync(join(root, name), 'utf8') }))

test('every TypeScript sample type-checks against the source', { timeout: 300_000 }, () => {
  const samples = new Map(
    pages.flatMap(({ path, text }) =>
      [...text.matchAll(/^```ts\n(.*?)^```/gms)].map(([, code], index) => [
        `${path}.${index + 1}.ts`,
        `${code}export {}`,
      ]),
    ),
  )
  const { options } = ts.parseJsonConfigFileContent(
    ts.readConfigFile(join(root, 'tsconfig.json'), ts.sys.readFile).config,
    ts.sys,
    root,
  )
  options.incremental = false
  options.paths = Object.fromEntries(
    Object.entries(PUBLIC_ENTRIES).map(([name, file]) => [name, [join(root, file)]]),
  )
  const host = ts.createCompilerHost(options)
  host.readFile = (path) => samples.get(path) ?? ts.sys.readFile(path)
  const program = ts.createProgram([...samples.keys()], options, host)
  const problems = [...samples.keys()].flatMap((path) => {
    const file = program.getSourceFile(path)
    return [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)]
  })

  expect(samples.size).toBeGreaterThan(5)
  expect(ts.formatDiagnostics(problems, host)).toBe('')
})

test('every link leads to a file, and to a heading in it', () => {
  const anchorsOf = (path) =>
    [...readFileSync(path, 'utf8').matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    )
  const broken = pages.flatMap(({ name, path, text }) =>
    [...text.matchAll(/(?:\]\(|src(?:set)?=")(?!https?:|\/)([^)"#]*)(?:#([^)]*))?[)"]/g)]
      .filter(([, file, anchor]) => {
        const target = file ? join(dirname(path), file) : path
        return !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor))
      })
      .map(([link]) => `${name}: ${link}`),
  )
  expect(broken).toEqual([])
})

test('the sample queries have no mistake', () => {
  const [, queries] = /^```\n(.*?)^```/ms.exec(pages.find(({ name }) => name === 'docs/queries.md').text)
  expect(parseQuery(queries)).toMatchObject({ mistakes: [], terms: { length: 9 } })
})
