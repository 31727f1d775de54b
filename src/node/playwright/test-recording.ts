import { type Checked, checkTogether, type SkippedCheck, skippedChecksOf } from '../../checks/finding'
import { isIdle } from '../../checks/verdict'
import { startJob } from '../../model/job'
import { type Mark, RecordingData } from '../../recording/recording-data'
import { redactedSegments } from '../../recording/segment/redact-stored'
import { Segment } from '../../recording/segment/segment'
import type { RedactionRules } from '../../redaction/rules'
import type { Delivery } from '../../page/test-channel'

interface Load {
  segments: Segment[]
  gaps: Mark[]
  latest: Delivery
}

export class TestRecording {
  usedBrowser = false
  /** A page's recorder stopped before the test did, or the page did not hand over its last events. */
  wasCutShort = false
  /** A page still had work under way when it was judged. */
  wasBusy = false
  wasProvoked = false
  /** The addresses of the scripts that its pages loaded, in which their source maps are found. */
  readonly scripts = new Set<string>()
  private readonly allLoads = new Map<string, Load>()

  add(delivery: Delivery): void {
    const { segment, dropped, time } = delivery
    const load = this.allLoads.get(delivery.load) ?? { segments: [], gaps: [], latest: delivery }
    this.allLoads.set(delivery.load, load)
    load.latest = delivery
    this.wasProvoked ||= delivery.isProvoked
    if (dropped > 0) load.gaps.push({ kind: 'gap', time, events: dropped, cause: 'dropped' })
    if (!segment) return
    const { buffer } = new Uint8Array(Buffer.from(segment.buffer, 'base64'))
    load.segments.push(new Segment({ buffer, text: segment.text }))
  }

  /** Applies the test's own rules. A value that one page has named as a secret goes from the others too. */
  redact(rules: RedactionRules | undefined): void {
    const { loads } = this
    const redacted = redactedSegments(
      loads.flatMap(({ segments }) => segments),
      rules,
    )
    for (const load of loads) load.segments = redacted.splice(0, load.segments.length)
  }

  get isEmpty(): boolean {
    return this.loads.length === 0
  }

  get origins(): Set<string> {
    return new Set(this.loads.map(({ latest }) => latest.origin))
  }

  async check(): Promise<Checked> {
    const checked = await checkTogether(
      this.loads.map((load) => ({ data: dataOf([load]) })),
      startJob(),
    )
    // The fixture saw its pages being watched, so one that did nothing is known to have done nothing wrong.
    const doubts = checked.doubts.filter((doubt) => !isIdle(doubt))
    return { ...checked, doubts: this.wasCutShort ? [...doubts, { reason: 'unended' }] : doubts }
  }

  /** Of the pages that the plugin transformed, or of the others. Undefined where there were none. */
  skippedChecks(isTraced: boolean): SkippedCheck[] | undefined {
    const loads = this.loads.filter(({ latest }) => latest.isTraced === isTraced)
    return loads.length > 0 ? skippedChecksOf(dataOf(loads)) : undefined
  }

  whole(): RecordingData {
    const data = dataOf(this.loads)
    const { marks, watchedUntil } = data.state
    if (this.wasCutShort)
      data.state.marks = [...marks, { kind: 'gap', time: watchedUntil ?? 0, events: 0, cause: 'unended' }]
    return data
  }

  private get loads(): Load[] {
    return [...this.allLoads.values()].filter(({ latest }) => !latest.isBlank)
  }
}

function dataOf(loads: readonly Load[]): RecordingData {
  const data = new RecordingData({ closed: true, prunable: false })
  const marks: Mark[] = []
  let watchedUntil = -Infinity
  for (const { segments, gaps, latest } of loads) {
    const start = segments.at(0)?.firstTime ?? latest.time
    // A reload ends all that was under way, which a popup beside its opener does not.
    if (data.table.length > 0 && start >= watchedUntil) marks.push({ kind: 'reload', time: start })
    marks.push(...gaps)
    watchedUntil = Math.max(watchedUntil, latest.time)
    for (const segment of segments) data.append(segment)
  }
  Object.assign(data.state, { marks, watchedUntil })
  return data
}
