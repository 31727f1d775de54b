import { parseArgs } from 'node:util'
import { type Verdict, verdictOf } from '../../checks/finding'
import { RULES } from '../../checks/rules'
import { startJob } from '../../model/job'
import type { EpochMilliseconds } from '../../model/clock'
import { verdictText } from '../terminal/finding-lines'
import { defineCommand } from './command'
import { type OpenedSource, openSource, SOURCE_HELP } from './open-source'

const OPTIONS = {
  json: { type: 'boolean' },
  'fail-on': { type: 'string', default: 'error' },
  'since-change': { type: 'boolean' },
} as const

const IN_PART = 'Part of the file could not be read, and was not checked.'

export const check = defineCommand({
  help: `Usage: frontcpu-devtools check [FILE] [--json] [--fail-on error|warning] [--since-change]

Prints the findings with their lines, and the checks that could not run. It exits with 0 when
clean, 1 on findings and 2 when it could not run.

${SOURCE_HELP}

  --fail-on LEVEL   the least severity that fails: error (the default) or warning
  --since-change    only what began after the last reload or hot update
  --json            print JSON instead of text`,
  failure: 2,

  read(args) {
    const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true })
    if (positionals.length > 1) throw new Error(`Give one file, not ${positionals.length}.`)
    if (!['error', 'warning'].includes(values['fail-on']))
      throw new Error(`--fail-on takes error or warning, not "${values['fail-on']}".`)
    return { ...values, file: positionals.at(0) }
  },

  async run({ file, json, 'fail-on': failOn, 'since-change': isSinceChange }, output) {
    const source = await openSource(file, output)
    const { data, warnings, isPartial, recording, freshSince } = source
    const since = isSinceChange ? freshSince : undefined
    const { findings, skipped } = await verdictOf(data, { since }, startJob())
    const obstacle = obstacleOf(source, since, { findings, skipped })
    const failing = findings.some(({ severity }) => severity === 'error' || failOn === 'warning')
    const exitCode = failing ? 1 : obstacle ? 2 : 0
    const errors = findings.filter(({ severity }) => severity === 'error').length
    if (json) {
      const counts = { error: errors, warning: findings.length - errors }
      output.print(
        JSON.stringify({ recording, passed: exitCode === 0, counts, findings, skipped, warnings }, null, 2),
      )
    } else if (exitCode !== 2 || findings.length > 0)
      output.print(verdictText({ findings, skipped }) + (isPartial ? `\n${IN_PART}` : ''))
    if (obstacle && !failing) output.complain(obstacle)
    return exitCode
  },
})

/** Why the recording cannot be called clean, whatever was found. */
function obstacleOf(
  { data, shortfall }: OpenedSource,
  since: EpochMilliseconds | undefined,
  { findings, skipped }: Verdict,
): string | undefined {
  if (shortfall) return 'The recording is incomplete, so it cannot be called clean.'
  if (findings.length > 0) return undefined
  const isRecent = (time: EpochMilliseconds): boolean => time >= (since ?? -Infinity)
  if (!data.rows.some(({ start }) => isRecent(start)) && !data.app.writes.some(({ time }) => isRecent(time)))
    return `Nothing was recorded${since === undefined ? '' : ' since the last change'}, so nothing could be checked.`
  const isAllSkipped = skipped.filter(({ partly }) => !partly).length === RULES.length
  return isAllSkipped ? 'No check could run on this recording.' : undefined
}
