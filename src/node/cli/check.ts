import { parseArgs } from 'node:util'
import { checkTogether, doubtInEnglish, fails, type Severity } from '../../checks/finding'
import { EXIT_CODES, verdictOf } from '../../checks/verdict'
import { startJob } from '../../model/job'
import { checkedText, doubtsText } from '../terminal/finding-lines'
import { defineCommand } from './command'
import { openSources, SOURCE_HELP } from './open-source'

const OPTIONS = {
  json: { type: 'boolean' },
  'fail-on': { type: 'string', default: 'error' },
  'since-change': { type: 'boolean' },
} as const

export const check = defineCommand({
  help: `Usage: frontcpu-devtools check [FILE] [--json] [--fail-on error|warning] [--since-change]

Prints the findings with their lines, and the checks that could not run. It exits with 0 when
clean, 1 on findings, and 2 when it cannot tell, as when events are missing.

${SOURCE_HELP} The tabs that were open beside that one are checked too.

  --fail-on LEVEL   the least severity that fails: error (the default) or warning
  --since-change    only what began after the last reload or hot update
  --json            print JSON instead of text`,
  failure: 2,

  read(args) {
    const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true })
    if (positionals.length > 1) throw new Error(`Give one file, not ${positionals.length}.`)
    if (!['error', 'warning'].includes(values['fail-on']))
      throw new Error(`--fail-on takes error or warning, not "${values['fail-on']}".`)
    return { ...values, failOn: values['fail-on'] as Severity, file: positionals.at(0) }
  },

  async run({ file, json, failOn, 'since-change': isSinceChange }, output) {
    const { sources, doubts } = await openSources(file, output, isSinceChange ? 'since-change' : 'ever')
    const parts = sources.map(({ data, recording, freshSince }) => {
      return { data, recording, since: isSinceChange ? freshSince : undefined }
    })
    const checked = await checkTogether(parts, startJob())
    checked.doubts.push(...doubts)
    const { findings, skipped } = checked
    const verdict = verdictOf(findings.filter((one) => fails(one, failOn)).length, checked.doubts)
    if (json) {
      const errors = findings.filter((one) => fails(one)).length
      const report = {
        recording: sources[0].recording,
        beside: sources.slice(1).map(({ recording }) => recording),
        verdict: verdict.outcome,
        passed: verdict.outcome === 'clean',
        counts: { error: errors, warning: findings.length - errors },
        findings,
        doubts: verdict.doubts.map((doubt) => ({ ...doubt, text: doubtInEnglish(doubt) })),
        skipped,
        warnings: sources[0].warnings,
      }
      output.print(JSON.stringify(report, null, 2))
    } else if (verdict.outcome === 'clean' || findings.length > 0) output.print(checkedText(checked))
    if (verdict.doubts.length > 0) output.complain(doubtsText(verdict))
    return EXIT_CODES[verdict.outcome]
  },
})
