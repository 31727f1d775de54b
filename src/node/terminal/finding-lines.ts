// Findings as plain text for a terminal. All recorded text in it is escaped.
import { type Checked, doubtInEnglish, type Finding, type SkippedCheck } from '../../checks/finding'
import type { Verdict } from '../../checks/verdict'
import { groupBy } from '../../model/collections'
import type { CallSource } from '../../model/call-source'
import { counted, printable } from './printable'

/** `src/App.vue:12:5`, which terminals and editors make a link of. A page's URL loses its origin. */
export function locationOf({ file, line, column }: CallSource): string {
  const path = file.replace(/^https?:\/\/[^/]+\/(?:@fs(?=\/))?([^?#]+).*$/s, '$1')
  return printable(`${path}:${line}${column ? `:${column}` : ''}`)
}

function headOf({ severity, kind, callSource, inferred }: Finding): string {
  return [severity, kind + (inferred ? ' (inferred)' : ''), callSource && locationOf(callSource)]
    .filter(Boolean)
    .join('  ')
}

export function findingLine(finding: Finding): string {
  return `${headOf(finding)}  ${printable(finding.summary)}`
}

/** The sentence, evidence and fix of each fault in the code, once however often it happened. */
export function findingsText(findings: readonly Finding[]): string {
  const blocks = [...groupBy(findings, ({ kind, group }) => `${kind} ${group}`).values()].map((same) => {
    const [{ id, summary, evidence, fix, provoked, instructionIds, callChain }] = same
    const details = [
      summary,
      ...evidence.map((step) => `  ${step}`),
      ...(callChain ? [`Calls: ${callChain.map(locationOf).join(' → ')}`] : []),
      ...(provoked ? [`Provoked. To repeat it: ${provoked.repeat}`] : []),
      `Fix: ${fix}`,
      instructionIds.length > 0 ? `Instruction: ${instructionIds[0]}` : `Finding: ${id}`,
    ]
    const times = same.length > 1 ? `  (${same.length} times)` : ''
    return [headOf(same[0]) + times, ...details.map((line) => `  ${printable(line)}`)].join('\n')
  })
  return blocks.join('\n\n')
}

/** Empty where every check ran in full. */
export function skippedText(skipped: readonly SkippedCheck[]): string {
  const section = (title: string, partly: boolean): string[] => {
    const byReason = groupBy(
      skipped.filter((check) => check.partly === partly),
      ({ reason }) => reason,
    )
    const lines = [...byReason].map(
      ([reason, checks]) => `  ${checks.map(({ kind }) => kind).join(', ')}: ${reason}`,
    )
    return lines.length > 0 ? [title, ...lines] : []
  }
  return [...section('Could not run:', false), ...section('Ran in part:', true)].join('\n')
}

/** `2 errors, 1 warning.` It gives no all-clear for a check that did not run. */
export function tallyOf({
  errors,
  warnings,
  skipped,
  doubts,
}: Omit<Checked, 'findings'> & { errors: number; warnings: number }): string {
  if (errors + warnings === 0 && doubts.length > 0) return 'Cannot tell.'
  const partly = skipped.filter((check) => check.partly).length
  const gaps = [
    ...(skipped.length > partly ? [`${counted(skipped.length - partly, 'check')} could not run`] : []),
    ...(partly > 0 ? [`${counted(partly, 'check')} ran in part`] : []),
  ].join(', and ')
  if (errors + warnings === 0) return gaps ? `Nothing found, but ${gaps}.` : 'No faults found.'
  return `${counted(errors, 'error')}, ${counted(warnings, 'warning')}${gaps && `; ${gaps}`}.`
}

export function checkedText({ findings, skipped, doubts }: Checked): string {
  const errors = findings.filter(({ severity }) => severity === 'error').length
  const tally = tallyOf({ errors, warnings: findings.length - errors, skipped, doubts })
  return [findingsText(findings), skippedText(skipped), tally].filter(Boolean).join('\n\n')
}

/** Empty where there is no doubt. */
export function doubtsText({ outcome, doubts }: Verdict): string {
  const title = outcome === 'faults' ? 'There may be more faults:' : 'Cannot tell whether there are faults:'
  const lines = new Set(doubts.map((doubt) => `  ${printable(doubtInEnglish(doubt))}`))
  return doubts.length > 0 ? [title, ...lines].join('\n') : ''
}
