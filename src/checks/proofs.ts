// A hunt's proofs need no judging. They are read from the recording, and stand beside what the rules find.
import * as v from 'valibot'
import { HUNT_KINDS, type HuntKind, type Proof, WAYS } from '../model/proof'
import { RootRow } from '../recording/app-rows'
import type { RecordingData } from '../recording/recording-data'
import type { Fault, Remedy } from './fault'
import { labelOf } from './traffic'

const SCREEN = v.array(v.object({ text: v.string(), differs: v.optional(v.boolean()) }))
/** A recording may come from anywhere. */
const PROOF = v.object({
  kind: v.picklist(HUNT_KINDS),
  severity: v.picklist(['error', 'warning']),
  way: v.picklist(WAYS),
  summary: v.string(),
  request: v.optional(v.string()),
  steps: v.array(v.string()),
  changed: v.object({ step: v.number(), until: v.number() }),
  patient: SCREEN,
  hurried: SCREEN,
  lines: v.array(v.object({ file: v.string(), line: v.number(), column: v.number() })),
})

const REMEDIES: Record<HuntKind, Remedy> = {
  race: 'provedRace',
  'double-submit': 'submittedTwice',
  'false-success': 'falseSuccess',
  'unhandled-failure': 'unhandledFailure',
  'dropped-input': 'droppedInput',
}

export function provedFaults(data: RecordingData): (Fault & { proof: Proof })[] {
  return data.app.proofs.flatMap(({ position, time }, index) => {
    const { success, output: proof } = v.safeParse(PROOF, data.event(position).payload)
    if (!success) return []
    const row = data.rows.find(({ requests }) =>
      requests.some((request) => labelOf(request) === proof.request),
    )
    const anchor = `proof-${index + 1}`
    const actor = row ?? new RootRow(anchor, -1, time)
    return {
      proof,
      variant: 'proved',
      remedy: proof.kind === 'race' && proof.way === 'early' ? 'provedEarly' : REMEDIES[proof.kind],
      severity: proof.severity === 'warning' ? 'warning' : undefined,
      rows: row ? [row] : [],
      actors: [actor],
      anchor,
      type: proof.request ?? proof.steps.at(proof.changed.step) ?? '',
      callSource: proof.lines.at(0),
      facts: { summary: proof.summary },
      moments: [{ row: actor, time: actor.start, step: 'began', fault: true }],
    }
  })
}

/** The steps, and then how the two runs differ, as a patch would show it. */
export function evidenceOf({ steps, patient, hurried }: Proof): string[] {
  const only = (lines: Proof['patient'], sign: string): string[] =>
    lines.filter(({ differs }) => differs).map(({ text }) => `${sign}: ${text.trim()}`)
  return [
    ...steps.map((step, index) => `${index + 1}. ${step}`),
    ...only(patient, 'Only when patient'),
    ...only(hurried, 'Only when hurried'),
  ]
}
