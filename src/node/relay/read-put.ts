import * as v from 'valibot'
import { type Put, type Tail, unpackFrame } from '../../logging/relay/wire'
import { GAP_CAUSES } from '../../recording/recording-data'
import { MAX_SEGMENT_EVENTS } from '../../recording/segment/format'
import { Segment } from '../../recording/segment/segment'
import { messageOf } from '../../model/errors'
import { NAME } from './file-store'

const MAX_SEGMENTS = 10_000
const MAX_MANIFEST_CHARACTERS = 2_000_000
const MAX_TIME = 8.64e15

const name = v.pipe(v.string(), v.regex(NAME, 'Expected 8 to 64 digits and small letters'))
const text = v.pipe(
  v.string(),
  v.transform((value) => value.slice(0, 500)),
)
const count = v.pipe(v.number(), v.safeInteger(), v.minValue(0))
const time = v.pipe(v.number(), v.minValue(-MAX_TIME), v.maxValue(MAX_TIME))

const FORWARDING = v.object({
  status: v.object({
    url: text,
    ...v.entriesFromList(['sent', 'queued', 'dropped', 'rejectedSpans', 'resent'], count),
    problem: v.optional(
      v.object({
        kind: v.picklist(['retrying', 'unanswered', 'refused', 'not-a-collector', 'partial']),
        detail: text,
      }),
    ),
  }),
  page: text,
  since: time,
  posting: count,
  cursors: v.array(
    v.tuple([text, v.object({ last: v.nullable(text), pending: v.array(text), begun: count })]),
  ),
})

const MARK = v.variant('kind', [
  v.object({ kind: v.literal('reload'), time }),
  v.object({ kind: v.literal('gap'), time, events: count, cause: v.picklist(GAP_CAUSES) }),
])

const SENDER = { project: text, secret: v.pipe(v.string(), v.minLength(16), v.maxLength(200)), sentAt: time }

const TAIL = v.object({
  ...SENDER,
  page: v.object({ id: text, startedAt: time, recording: name, title: text, since: count }),
  events: count,
  isGone: v.boolean(),
  batches: v.pipe(v.array(v.object({ offset: count, time })), v.maxLength(MAX_SEGMENTS)),
})

/** Whatever it does not name is left out. */
const PUT = v.object({
  ...SENDER,
  live: v.boolean(),
  manifest: v.object({
    id: name,
    ...v.entriesFromList(['name', 'writer', 'history'], text),
    ...v.entriesFromList(['simulated', 'pinned', 'wanted'], v.boolean()),
    ...v.entriesFromList(['createdAt', 'updatedAt'], time),
    ...v.entriesFromList(['evicted', 'dropped'], count),
    received: v.array(v.tuple([text, count])),
    segments: v.pipe(
      v.array(v.object({ key: name, events: count, bytes: count, start: time, checksum: v.number() })),
      v.maxLength(MAX_SEGMENTS),
      v.check(
        (entries) => new Set(entries.map(({ key }) => key)).size === entries.length,
        'A key is listed twice',
      ),
    ),
    marks: v.array(MARK),
    begun: v.optional(count),
    freshSince: v.optional(time),
    prunedRecordings: v.optional(count),
    forwarding: v.optional(FORWARDING),
    trouble: v.optional(
      v.object({ kind: v.picklist(['quota', 'unavailable', 'blocked', 'newer-database']), message: text }),
    ),
  }),
})

/** A writer's message, or else what is wrong with it. */
type Read<Header> = { header: Header; segments: Map<string, Segment> } | string

export const readPut = (frame: Uint8Array): Read<Put> => read(frame, PUT)
export const readTail = (frame: Uint8Array): Read<Tail> => read(frame, TAIL)

function read<Header>(frame: Uint8Array, schema: v.GenericSchema<unknown, Header>): Read<Header> {
  try {
    const { header, segments } = unpackFrame(frame)
    if (JSON.stringify(header).length > MAX_MANIFEST_CHARACTERS) throw new Error('Its manifest is too large.')
    const parsed = v.safeParse(schema, header, { abortEarly: true })
    if (!parsed.success)
      throw new Error(`${v.getDotPath(parsed.issues[0]) ?? 'header'}: ${parsed.issues[0].message}.`)
    const checked = new Map([...segments].map(([key, data]) => [key, new Segment(data)]))
    if (
      [...checked.values()].some(
        ({ count, firstTime }) => count > MAX_SEGMENT_EVENTS || !Number.isFinite(firstTime),
      )
    )
      throw new Error('A segment has too many events, or none.')
    return { header: parsed.output, segments: checked }
  } catch (error) {
    return `The message is malformed. ${messageOf(error).slice(0, 200)}`
  }
}
