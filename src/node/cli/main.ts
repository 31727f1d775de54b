#!/usr/bin/env node
import { parseArgs } from 'node:util'
import { messageOf } from '../../model/errors'
import { packageFile, versionIn } from '../server/package-files'
import { printableLines } from '../terminal/printable'
import { DEFAULT_PORT, serve } from './serve'

const HELP = `Usage:
  frontcpu-devtools [FILE] [--port PORT]
      Serve the dashboard on this machine only, with FILE open, or else with the demo.
  frontcpu-devtools hunt URL [--time SECONDS] [--storage-state FILE] [--out DIR] [--json]
      Explore a running app, and prove its races by replaying it in a hurry.
  frontcpu-devtools check [FILE] [--json] [--fail-on error|warning] [--since-change]
      Print the findings with their lines. Exits with 1 on findings, and 2 if it could not run.
  frontcpu-devtools explain ID [FILE]
      Print one instruction's diagnosis as Markdown.
  frontcpu-devtools summary [FILE] [--query TEXT] [--json]
      Print the counts, the per-type percentiles and the number of findings.
  frontcpu-devtools mcp
      Serve the project's recordings to a coding agent, on standard input and output.

FILE is a FrontCPU recording (fcpu or JSON), a front-cpu export, a list of events, a HAR or OTLP/JSON.
Without it, check, explain and summary read the latest recording that the dev server kept.

Options:
  -p, --port PORT   the port to serve on (${DEFAULT_PORT}, or a free one if that is taken; 0 for any)
  -h, --help        print this
  -v, --version     print the version`

const OPTIONS = {
  port: { type: 'string', short: 'p' },
  help: { type: 'boolean', short: 'h' },
  version: { type: 'boolean', short: 'v' },
} as const

/** Each is loaded when it is asked for, so that the others start quickly. */
const COMMANDS = new Map<string, () => Promise<(args: string[]) => Promise<number>>>([
  ['hunt', async () => (await import('./hunt')).hunt],
  ['check', async () => (await import('./check')).check],
  ['explain', async () => (await import('./explain')).explain],
  ['summary', async () => (await import('./summary')).summary],
  ['mcp', async () => (await import('./mcp')).mcp],
])

function readArguments(args: string[]): { file?: string; port?: number; help?: boolean; version?: boolean } {
  const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true })
  if (positionals.length > 1) throw new Error(`Give one file, not ${positionals.length}.`)
  if (values.port !== undefined && !(/^\d+$/.test(values.port) && Number(values.port) <= 65_535)) {
    throw new Error(`--port takes a number from 0 to 65535, not "${values.port}".`)
  }
  return {
    ...values,
    file: positionals[0],
    port: values.port === undefined ? undefined : Number(values.port),
  }
}

function fail(error: unknown, advice = ''): void {
  console.error(`frontcpu-devtools: ${printableLines(messageOf(error))}${advice}`)
}

/** Resolves to the exit code: 1 for a failure, 2 for a mistake in the arguments. */
async function run(args: string[]): Promise<number> {
  const load = COMMANDS.get(args[0])
  if (load) return (await load())(args.slice(1))
  let request: ReturnType<typeof readArguments>
  try {
    request = readArguments(args)
  } catch (error) {
    fail(error, '\nSee frontcpu-devtools --help.')
    return 2
  }
  if (request.help) console.log(HELP)
  else if (request.version) console.log(versionIn(packageFile('package.json')))
  else console.log(`FrontCPU DevTools: ${await serve(request)}\nPress Ctrl+C to stop.`)
  return 0
}

process.exitCode = await run(process.argv.slice(2)).catch((error: unknown) => {
  fail(error)
  return 1
})
