// A hunt's result as plain text. It holds the app's own words, so escape it before a terminal shows it.
import type { HuntFinding, HuntResult } from '../result'

const MAX_SHOWN_LINES = 6
const MAX_LINE_LENGTH = 160
const MAX_CALLERS = 3

export function findingHead({ severity, kind, lines: [place] }: HuntFinding): string {
  return [severity, kind, place && `${place.file}:${place.line}:${place.column}`].filter(Boolean).join('  ')
}

export function findingText(finding: HuntFinding): string {
  const { summary, steps, difference, lines } = finding
  const some = (title: string, all: string[]): string[] => [
    ...(all.length > 0 ? [title] : []),
    ...all
      .slice(0, MAX_SHOWN_LINES)
      .map((line) => `  ${line.replaceAll('\n', ' ').slice(0, MAX_LINE_LENGTH)}`),
    ...(all.length > MAX_SHOWN_LINES ? [`  and ${all.length - MAX_SHOWN_LINES} more`] : []),
  ]
  const details = [
    summary,
    ...steps.map((step, index) => `  ${index + 1}. ${step}`),
    ...some('Only the patient run has:', difference.missing),
    ...some(finding.way === 'failed' ? 'After the failure:' : 'Only the hurried run has:', difference.extra),
    ...lines
      .slice(1, 1 + MAX_CALLERS)
      .map(({ file, line, column }) => `Called from ${file}:${line}:${column}`),
  ]
  return [findingHead(finding), ...details.map((line) => `  ${line}`)].join('\n')
}

/** Empty where everything was tried. */
export function notTriedText({ notTried }: Pick<HuntResult, 'notTried'>): string {
  return notTried.length > 0 ? ['Not tried:', ...notTried.map(({ text }) => `  ${text}`)].join('\n') : ''
}

export function huntText(result: HuntResult): string {
  return [...result.findings.map(findingText), notTriedText(result)].filter(Boolean).join('\n\n')
}
