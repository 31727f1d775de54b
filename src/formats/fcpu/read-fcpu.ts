import * as v from 'valibot'
import type { Mark } from '../../recording/recording-data'
import { headerOf, SEGMENT_VERSION } from '../../recording/segment/format'
import type { Segment } from '../../recording/segment/segment'
import { type FileHistory, historyFrom } from '../import/recording-header'
import type { Bytes } from '../reading/file-bytes'
import { ImportError, LimitError, LIMITS } from '../reading/limits'
import type { Warnings } from '../reading/warnings'
import { checkedSegment } from './check-segment'
import { cutAtMarkers, type FcpuPart, PartReader } from './parts'

const Count = v.pipe(v.number(), v.safeInteger(), v.minValue(0))
const Contents = v.looseObject({
  segments: v.array(v.object({ events: Count, start: v.pipe(v.number(), v.finite()) })),
})
const Label = v.object({ index: Count, text: v.string() })

/** Reads the parts of an `fcpu` file. A part that cannot be read becomes a gap. */
export class FcpuReader {
  readonly segments: Segment[] = []

  private contents: v.InferOutput<typeof Contents> | undefined
  private readonly read = new Set<number>()
  private events = 0
  private faults = 0
  private parts = 0
  private endsInDamage = false

  constructor(private readonly warnings: Warnings) {}

  async readAll(pieces: AsyncGenerator<Bytes>): Promise<FileHistory> {
    const parts = new PartReader(this.warnings.words)
    for await (const bytes of cutAtMarkers(pieces)) {
      const part = await parts.unpack(bytes)
      const isRead = typeof part !== 'string' && this.take(part)
      this.endsInDamage = !isRead && part !== 'cut-off'
      if (!isRead) this.faults++
      if (++this.parts > LIMITS.fcpuParts) throw new LimitError(this.warnings.words, 'fcpuParts')
    }
    return this.finish()
  }

  private take({ json, buffer }: FcpuPart): boolean {
    if (!this.contents && v.is(Contents, json)) {
      this.contents = json
      this.refuseOver(json.segments.reduce((sum, { events }) => sum + events, 0))
      return true
    }
    if (!v.is(Label, json) || this.read.has(json.index) || buffer.byteLength < 8) return false
    const { version } = headerOf(buffer)
    if (version > SEGMENT_VERSION) {
      throw new ImportError(this.warnings.words.newerVersion(version, SEGMENT_VERSION))
    }
    let segment: Segment
    try {
      segment = checkedSegment({ buffer, text: json.text })
    } catch {
      return false
    }
    this.refuseOver((this.events += segment.count))
    this.segments.push(segment)
    this.read.add(json.index)
    return true
  }

  private refuseOver(events: number): void {
    if (events > LIMITS.fcpuEvents) throw new LimitError(this.warnings.words, 'fcpuEvents')
  }

  private finish(): FileHistory {
    const { contents, read, warnings } = this
    const { words } = warnings
    if (read.size === 0 && contents?.segments.length !== 0) throw new ImportError(words.unreadableFcpu)
    const history = historyFrom(contents ?? {})
    if (!contents) warnings.note(words.noContents(Math.max(0, this.faults - 1)))
    else if (read.size === 0) warnings.note(words.noEvents)
    const segments = contents?.segments ?? []
    // The parts from here on are missing because the file ends too soon.
    const end = this.endsInDamage ? Infinity : segments.findLastIndex((_, index) => read.has(index)) + 1
    const gaps: Mark[] = []
    // Without the table of contents, nothing tells how many parts there were.
    if (!contents)
      gaps.push({ kind: 'gap', time: this.segments[0].firstTime, events: 0, cause: 'unreadable' })
    let cutOff = 0
    segments.forEach(({ events, start }, index) => {
      if (read.has(index)) return
      gaps.push({ kind: 'gap', time: start, events, cause: 'damaged' })
      if (index >= end) cutOff += events
      else warnings.skip(words.part(index + 1, segments.length), words.damagedPart(events))
    })
    if (cutOff > 0) warnings.noteCutOff(words.cutOffParts(words.part(end + 1, segments.length), cutOff))
    return { ...history, marks: [...history.marks, ...gaps] }
  }
}
