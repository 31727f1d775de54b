// What a generated test expects. It checks the symptoms that were proved, and so passes with any sound fix.
import { linesOf, type PageOutcome } from '../replay/outcome'
import type { AskedRequest } from '../tape/tape-player'
import type { ProvenTrial } from '../ways/prover'
import type { Secrets } from './secrets'
import { quoted } from './test-code'

const MAX_ASSERTED_LINES = 3

const textOf = ({ snapshot, notices }: PageOutcome): string =>
  [snapshot.replace(/^ +/gm, ''), ...notices].join('\n')

export function assertionsOf(
  proof: ProvenTrial,
  patternOf: (asked: AskedRequest) => string,
  secrets: Secrets,
): string[] {
  const { fault, patient, hurried, sighting } = proof
  const { screen, writes, stuck = [] } = fault
  const sends = (write: AskedRequest): string => `sent.filter((one) => ${patternOf(write)}.test(one))`
  const noErrors = fault.errors.slice(0, 1).map(({ message }) => {
    const [start] = secrets.redact(message).split(/\[redacted\]|\n/)
    return `expect(errors.filter((error) => error.includes(${quoted(start)}))).toEqual([])`
  })

  if (fault.kind === 'double-submit' && fault.severity === 'error') {
    const [write] = writes.extra
    const count = patient.writes.filter(({ key }) => key === write.key).length
    return [`if (!hasIdempotencyKey) expect(${sends(write)}).toHaveLength(${count})`]
  }
  if (fault.kind === 'false-success') {
    const before = sighting.before ?? patient
    return screenChecks(
      [...screen.extra, ...linesOf(proof.hurriedAtOnce), ...linesOf(before)],
      before,
      proof.hurriedAtOnce,
      secrets,
      1,
    )
  }
  if (fault.kind === 'unhandled-failure') {
    const length = hurried.snapshot.replace(/^- document:?\n?|^ +/gm, '').length
    return [
      ...noErrors,
      ...(stuck.length > 0 && stuck[0] !== 'aria-busy'
        ? screenChecks(stuck, patient, hurried, secrets, 1)
        : []),
      ...(stuck.includes('aria-busy')
        ? ["await expect(page.locator('[aria-busy=true]')).toHaveCount(0)"]
        : []),
      ...(fault.isEmptied
        ? [`await expect.poll(async () => (await screen()).length).toBeGreaterThan(${length})`]
        : []),
    ]
  }

  const [[unsent], [astray]] = [writes.missing, writes.extra]
  if (fault.kind === 'double-submit' || !(unsent ?? astray))
    return [...noErrors, ...screenChecks([...screen.extra, ...screen.missing], patient, hurried, secrets)]
  if (astray && patient.writes.some(({ key }) => key === astray.key))
    return [
      `expect(sent.lastIndexOf(${sends(unsent)}.at(-1))).toBeGreaterThan(sent.lastIndexOf(${sends(astray)}.at(-1)))`,
    ]
  return [
    unsent && `expect(${sends(unsent)}).not.toEqual([])`,
    astray && `expect(${sends(astray)}).toEqual([])`,
  ].filter(Boolean)
}

/** Checks that some of `lines` stand as they do on the right screen, and not as on the wrong one. */
function screenChecks(
  lines: string[],
  right: PageOutcome,
  wrong: PageOutcome,
  secrets: Secrets,
  most = MAX_ASSERTED_LINES,
): string[] {
  if (right.address !== wrong.address && secrets.redact(wrong.address) === wrong.address)
    return [`await expect(page).not.toHaveURL(${quoted(wrong.address.replace(/^\w+:\/\/[^/]*/, ''))})`]
  if (lines.length === 0) return []
  const [rightText, wrongText] = [right, wrong].map(textOf)
  // An item that is only in the wrong list is told by its neighbour.
  const pairs = rightText.split('\n').map((line, index, all) => `${line}\n${all[index + 1] ?? ''}`)
  const isTelling = (text: string): boolean =>
    rightText.split(text).length !== wrongText.split(text).length && secrets.redact(text) === text
  const texts = lines.map((line) => line.replace(/^text: "?(.*?)"?$/, '$1')).filter(isTelling)
  const worded = texts.filter((text) => /[ :]/.test(text) && !text.startsWith('/url'))
  return [...new Set([worded, texts, pairs.filter(isTelling)].find((list) => list.length > 0))]
    .slice(0, most)
    .map((text) => {
      const [wanted, seen] = [rightText, wrongText].map((screen) => screen.split(text).length - 1)
      if (wanted === 0 || seen === 0)
        return `await expect.poll(screen)${wanted === 0 ? '.not' : ''}.toContain(${quoted(text)})`
      const comparison = wanted < seen ? 'toBeLessThan' : 'toBeGreaterThan'
      return `await expect.poll(async () => (await screen()).split(${quoted(text)}).length - 1).${comparison}(${seen})`
    })
}
