import { openAsBlob } from 'node:fs'
import { access, constants, readFile, stat } from 'node:fs/promises'
import { blob } from 'node:stream/consumers'
import { parseArgs } from 'node:util'
import { importFile } from '../../logging/formats'
import { startJob } from '../../logging/job'
import { termsOf } from '../../logging/query/query-error'
import { printable, summarise, summaryText } from './summary-report'

const USAGE = 'Usage: frontcpu-devtools summary FILE [--query TEXT] [--json]'
const HELP = `${USAGE}

Prints a file's counts and per-type percentiles. With - as FILE it reads standard input.

  -q, --query TEXT   count only the instructions that match, as in the dashboard
      --json         print JSON instead of a table`

const OPTIONS = {
  query: { type: 'string', short: 'q' },
  json: { type: 'boolean' },
  help: { type: 'boolean', short: 'h' },
} as const

const FILE_FAULTS = new Map<unknown, string>([
  ['ENOENT', 'There is no such file.'],
  ['EISDIR', 'It is a folder, not a file.'],
  ['EACCES', 'Permission to read it is denied.'],
])

/** Resolves to the exit code: 1 for a file that cannot be read, 2 for a mistake in the arguments. */
export async function summary(
  args: string[],
  { log, error }: Pick<Console, 'log' | 'error'> = console,
): Promise<number> {
  const complain = (message: string): void =>
    error(`frontcpu-devtools: ${message.split('\n').map(printable).join('\n')}`)
  let request: ReturnType<typeof readArguments>
  try {
    request = readArguments(args)
  } catch (fault) {
    complain(`${causeOf(fault)}\n${USAGE}`)
    return 2
  }
  const { file, query, json, help } = request
  if (help) {
    log(HELP)
    return 0
  }
  try {
    const imported = await importFile(await contentOf(file), { job: startJob() })
    for (const warning of imported.warnings) complain(`warning: ${warning}`)
    const figures = summarise(imported, query)
    log(json ? JSON.stringify(figures, null, 2) : summaryText(figures))
    return 0
  } catch (fault) {
    complain(`${file}: ${causeOf(fault)}`)
    return 1
  }
}

function readArguments(args: string[]): { file: string; query?: string; json?: boolean; help?: boolean } {
  // A query may start with a minus, which `parseArgs` would take for the next option.
  const at = args.findIndex((arg) => arg === '--query' || arg === '-q')
  const joined =
    at >= 0 && at + 1 < args.length && args[at + 1] !== '--json'
      ? args.toSpliced(at, 2, `--query=${args[at + 1]}`)
      : args
  const { values, positionals } = parseArgs({ args: joined, options: OPTIONS, allowPositionals: true })
  if (positionals.length !== 1 && !values.help) {
    throw new Error(
      positionals.length === 0
        ? 'Give a file.'
        : `Give one file, not ${positionals.length}. Put a query in quotes.`,
    )
  }
  termsOf(values.query ?? '')
  return { ...values, file: positionals[0] }
}

/** A file on disk is read piece by piece. A pipe has no size, and can be read only once. */
async function contentOf(path: string): Promise<Blob> {
  if (path === '-') return (await blob(process.stdin)) as Blob
  const stats = await stat(path)
  if (!stats.isFile()) return new Blob([await readFile(path)])
  await access(path, constants.R_OK)
  return openAsBlob(path)
}

function causeOf(fault: unknown): string {
  if (!(fault instanceof Error)) return String(fault)
  return FILE_FAULTS.get((fault as NodeJS.ErrnoException).code) ?? fault.message
}
