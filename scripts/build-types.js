// Writes dist/types. Node's own resolution needs the file extensions that the source leaves out.
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import ts from 'typescript'
import { PUBLIC_ENTRIES } from './entries.js'

const root = fileURLToPath(new URL('..', import.meta.url))
const RELATIVE_IMPORT = /(from |import\()(['"])(\.[^'"]*)\2/g

const { config } = ts.readConfigFile(join(root, 'tsconfig.json'), ts.sys.readFile)
const { options } = ts.parseJsonConfigFileContent(config, ts.sys, root)
const outDir = join(root, 'dist/types')
const program = ts.createProgram(
  Object.values(PUBLIC_ENTRIES).map((entry) => join(root, entry)),
  {
    ...options,
    noEmit: false,
    incremental: false,
    noCheck: true,
    declaration: true,
    emitDeclarationOnly: true,
    rootDir: join(root, 'src'),
    outDir,
  },
)

rmSync(outDir, { recursive: true, force: true })
const { diagnostics } = program.emit(undefined, (path, text, _bom, _onError, [source]) => {
  const withExtension = (_, keyword, quote, target) => {
    const isFile = existsSync(join(dirname(source.fileName), `${target}.ts`))
    return `${keyword}${quote}${target}${isFile ? '' : '/index'}.js${quote}`
  }
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, text.replace(RELATIVE_IMPORT, withExtension))
})
if (diagnostics.length > 0) {
  throw new Error(ts.formatDiagnostics(diagnostics, ts.createCompilerHost(options)))
}
