#!/usr/bin/env node
import { parseArgs } from 'node:util'
import { packageFile, versionIn } from '../server/package-files'
import { DEFAULT_PORT, serve } from './serve'
import { summary } from './summary'

const HELP = `Usage:
  frontcpu-devtools [FILE] [--port PORT]
      Serve the dashboard on this machine only, with FILE open, or else with the demo.
  frontcpu-devtools summary FILE [--query TEXT] [--json]
      Print a file's counts and per-type percentiles.

FILE is a FrontCPU recording, a front-cpu export, a list of events or a HAR.

Options:
  -p, --port PORT   the port to serve on (${DEFAULT_PORT}, or a free one if that is taken; 0 for any)
  -h, --help        print this
  -v, --version     print the version`

const OPTIONS = {
  port: { type: 'string', short: 'p' },
  help: { type: 'boolean', short: 'h' },
  version: { type: 'boolean', short: 'v' },
} as const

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
  console.error(`frontcpu-devtools: ${error instanceof Error ? error.message : String(error)}${advice}`)
}

/** Resolves to the exit code: 1 for a failure, 2 for a mistake in the arguments. */
async function run(args: string[]): Promise<number> {
  if (args[0] === 'summary') return summary(args.slice(1))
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
