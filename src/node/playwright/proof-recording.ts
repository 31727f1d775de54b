// Plays a finding's hurried run once more under the recorder, and adds the proof to what that recorded.
import { exportFile } from '../../formats/export/export-file'
import { excerptsOf } from '../../hunt/report/excerpts'
import { findingText } from '../../hunt/report/text'
import type { HuntFinding } from '../../hunt/result'
import type { CallSource } from '../../model/call-source'
import { startJob } from '../../model/job'
import type { Proof } from '../../model/proof'
import { encodeEvents } from '../../recording/segment/event-encoder'
import { Segment } from '../../recording/segment/segment'
import type { RedactionRules } from '../../redaction/rules'
import { locationOf } from '../terminal/finding-lines'
import { ContextWatcher } from './context-watcher'
import { TestRecording } from './test-recording'

export interface ProofRecording {
  /** In the `fcpu` format. */
  file: Uint8Array
  /** Where the app wrote the wrong value. Only the plugin sees that. */
  write?: CallSource
}

export async function recordProof(finding: HuntFinding, redact?: RedactionRules): Promise<ProofRecording> {
  const watcher = new ContextWatcher()
  watcher.options = { provoke: null, redact }
  let recording = new TestRecording()
  // The proof stands by itself, so its card is still written if this run is cut short.
  await finding
    .replay({
      prepare: (context) => watcher.watch(context),
      async finish() {
        recording = await watcher.finish()
      },
    })
    .catch(() => undefined)
  const { findings } = await recording.check()
  const write = findings.find(({ kind, resource }) => kind === 'stale-write' && resource)?.callSource

  const data = recording.whole()
  const timestamp = recording.isEmpty ? Date.now() : data.now()
  const event = { eventType: 'hunt.proved', timestamp, payload: proofOf(finding) }
  for (const segment of encodeEvents([event], { redact })) data.append(new Segment(segment))
  const file = await exportFile(data, 'fcpu', {}, startJob())
  return {
    file: new Uint8Array(await file.arrayBuffer()),
    write: finding.kind === 'race' ? write : undefined,
  }
}

/** A finding in words, with the paths of its files. */
export function proofText(
  finding: HuntFinding,
  { write, test, recording }: { write?: CallSource; test?: string; recording?: string },
): string {
  const details = [
    write && `The wrong value is written at ${locationOf(write)}`,
    test && `A test for it: ${test}`,
    recording && `To see it: npx frontcpu-devtools ${JSON.stringify(recording)}`,
  ]
  return [findingText(finding), ...details.filter(Boolean).map((line) => `  ${line}`)].join('\n')
}

function proofOf(finding: HuntFinding): Proof {
  const { kind, severity, way, summary, request, steps, changed, lines, difference } = finding
  const [patient, hurried] = excerptsOf(
    [finding.patient.text, finding.hurried.text],
    [difference.missing, difference.extra],
  )
  return { kind, severity, way, summary, request, steps, changed, patient, hurried, lines }
}
