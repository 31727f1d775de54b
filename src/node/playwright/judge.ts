import { writeFile } from 'node:fs/promises'
import { relative } from 'node:path'
import type { TestInfo } from '@playwright/test'
import { fails, type Finding } from '../../checks/finding'
import { type Doubt, verdictOf } from '../../checks/verdict'
import { exportFile } from '../../formats/export/export-file'
import { AppLines } from '../../hunt/lines/app-lines'
import type { Served } from '../../hunt/lines/served-scripts'
import type { RequestTraits } from '../../model/app-events'
import { startJob } from '../../model/job'
import type { RecordingData } from '../../recording/recording-data'
import { doubtsText, findingLine, findingsText, skippedText } from '../terminal/finding-lines'
import { failure, frameOf } from './failure'
import { type FrontcpuOptions, huntSettings, isKnown } from './options'
import type { TestRecording } from './test-recording'

const ATTACHMENT = 'recording.fcpu'
const OPT_OUT = 'To leave such a test alone: test.use({ frontcpu: { enabled: false } }).'
const NO_PLUGIN = "FrontCPU's Vite plugin did not transform this app, so not every check could run."

/** Terminals do not show the annotations of a test that passes, so each worker also prints this one, once. */
let hasToldOfPlugin = false

/**
 * Attaches the recording, and throws if it shows a fault or cannot show that there is none. Undecided conflicts go
 * into `toReplay`, if there is such a list.
 */
export async function judge(
  recording: TestRecording,
  options: FrontcpuOptions,
  testInfo: TestInfo,
  toReplay?: Doubt[],
): Promise<void> {
  const note = (description: string): unknown => testInfo.annotations.push({ type: 'frontcpu', description })
  if (recording.isEmpty) {
    if (!recording.usedBrowser) {
      note('Nothing was checked: the test had no page.')
      return
    }
    // A test that has failed already has a better reason to give.
    if (testInfo.errors.length > 0) return
    throw failure(`FrontCPU recorded nothing: no page was loaded, or scripts could not run in it. ${OPT_OUT}`)
  }

  const whole = recording.whole()
  const path = testInfo.outputPath(ATTACHMENT)
  const file = await exportFile(whole, 'fcpu', {}, startJob())
  await writeFile(path, new Uint8Array(await file.arrayBuffer()))
  testInfo.attachments.push({ name: ATTACHMENT, path, contentType: 'application/octet-stream' })

  const [skipped, skippedUntraced] = [true, false].map((isTraced) => recording.skippedChecks(isTraced))
  const withoutPlugin = skippedUntraced && `${NO_PLUGIN}\n${skippedText(skippedUntraced)}`
  if (skipped?.length) note(skippedText(skipped))
  if (withoutPlugin) note(withoutPlugin)
  if (recording.wasBusy) note('A page still had work under way when it was judged.')
  if (recording.wasProvoked && whole.app.provoked.size === 0) note('Provoking was on, but met no request.')

  const checked = await recording.check()
  const findings = newFindings(await inOwnSource(checked.findings, whole, recording), options)
  const failing = findings.filter((finding) => fails(finding, options.failOn))
  const warnings = findings.filter((finding) => !failing.includes(finding))
  for (const warning of new Map(warnings.map((one) => [`${one.kind} ${one.group}`, one])).values())
    note(findingLine(warning))

  const doubts = checked.doubts.filter((doubt) => !isKnownConflict(doubt, options))
  const replayed = toReplay && failing.length === 0 ? doubts.filter(({ conflict }) => conflict) : []
  toReplay?.push(...replayed)
  const verdict = verdictOf(
    failing.length,
    doubts.filter((doubt) => !replayed.includes(doubt)),
  )
  if (verdict.outcome === 'faults') {
    const parts = [
      `FrontCPU found ${[...new Set(failing.map(({ kind }) => kind))].join(', ')}.`,
      findingsText(failing),
      doubtsText(verdict),
      withoutPlugin,
      `To see it: npx frontcpu-devtools ${JSON.stringify(relative(process.cwd(), path))}`,
    ]
    throw failure(parts.filter(Boolean).join('\n\n'), frameOf(failing[0].callSource, testInfo))
  }
  // A hunt needs no plugin, so under one this would read as a fault of the set-up.
  if (withoutPlugin && !hasToldOfPlugin && !huntSettings(options)) {
    hasToldOfPlugin = true
    console.log(withoutPlugin)
  }
  if (verdict.outcome === 'cannot-tell') throw failure(`FrontCPU: ${doubtsText(verdict)}\n${OPT_OUT}`)
}

/** Without the plugin a line is of the code as it was served, and in a bundle it may be an HTTP client's. */
async function inOwnSource(findings: Finding[], data: RecordingData, served: Served): Promise<Finding[]> {
  const lines = new AppLines(served)
  for (const finding of findings) {
    if (!finding.callSource?.file.includes('://')) continue
    const position = data.row(finding.instructionIds[0])?.requests.at(0)?.position ?? -1
    const { frames = [] }: RequestTraits = position < 0 ? {} : Object(data.event(position).payload)
    const places = await Promise.all([finding.callSource, ...frames].map((frame) => lines.inSource(frame)))
    finding.callSource = places.find(Boolean) ?? finding.callSource
    const chain = await Promise.all((finding.callChain ?? []).map((frame) => lines.inSource(frame)))
    const known = chain.filter((frame) => frame !== undefined)
    finding.callChain = known.length > 1 ? known : undefined
  }
  return findings
}

function isKnownConflict({ conflict, facts }: Doubt, { ignore = [] }: FrontcpuOptions): boolean {
  const lines = conflict?.callSource ? [conflict.callSource] : []
  const resource = String(facts?.resource)
  return (
    conflict !== undefined && ignore.some((known) => isKnown({ kind: 'stale-write', resource, lines }, known))
  )
}

function newFindings(findings: Finding[], { ignore = [] }: FrontcpuOptions): Finding[] {
  return findings.filter(
    ({ kind, resource, callSource }) =>
      !ignore.some((known) => isKnown({ kind, resource, lines: callSource ? [callSource] : [] }, known)),
  )
}
