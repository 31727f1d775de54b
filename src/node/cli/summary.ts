import { parseArgs } from 'node:util'
import { termsOf } from '../../query/query-error'
import { defineCommand } from './command'
import { openSources, SOURCE_HELP } from './open-source'
import { summarise, summaryText } from './summary-report'

const OPTIONS = { query: { type: 'string', short: 'q' }, json: { type: 'boolean' } } as const

export const summary = defineCommand({
  help: `Usage: frontcpu-devtools summary [FILE] [--query TEXT] [--json]

Prints the counts, the per-type percentiles and the number of findings. To fail on findings, use "check".

${SOURCE_HELP}

  -q, --query TEXT   count only the instructions that match, as in the dashboard
      --json         print JSON instead of a table`,
  failure: 1,

  read(args) {
    // A query may start with a minus, which `parseArgs` would take for the next option.
    const at = args.findIndex((arg) => arg === '--query' || arg === '-q')
    const joined =
      at >= 0 && at + 1 < args.length && args[at + 1] !== '--json'
        ? args.toSpliced(at, 2, `--query=${args[at + 1]}`)
        : args
    const { values, positionals } = parseArgs({ args: joined, options: OPTIONS, allowPositionals: true })
    if (positionals.length > 1)
      throw new Error(`Give one file, not ${positionals.length}. Put a query in quotes.`)
    termsOf(values.query ?? '')
    return { ...values, file: positionals.at(0) }
  },

  async run({ file, query, json }, output) {
    const { sources, doubts } = await openSources(file, output)
    const figures = summarise(sources[0], query, doubts)
    output.print(json ? JSON.stringify(figures, null, 2) : summaryText(figures))
    return 0
  },
})
