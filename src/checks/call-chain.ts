// The app's chain of calls behind a fault, and the line in it that one would edit.
import type { CallSource } from '../model/call-source'
import { entryOf } from '../model/collections'
import { asCallSource } from '../recording/event-cursor'
import type { Position } from '../recording/event-table'
import type { RecordingData } from '../recording/recording-data'
import type { InstructionRow } from '../recording/row'
import { Picker } from '../recording/segment/picker'
import type { Fault } from './fault'
import { requestTypeOf } from './traffic'

/** A line that sends more kinds of request than this, for more than one caller, only carries them out. */
const MAX_KINDS_OF_A_LINE = 2
const MAX_ROWS_READ = 1_000
const FRAMES = new Picker(['frames'])

const keyOf = ({ file, line }: CallSource): string => `${file}:${line}`

function framesAt(data: RecordingData, position: Position, own: CallSource | null): CallSource[] {
  const cursor = position < 0 ? undefined : data.cursorAt(position)
  const [frames] = cursor?.payload(FRAMES) ?? []
  if (cursor && Array.isArray(frames)) return frames.flatMap((frame) => asCallSource(frame, cursor) ?? [])
  return own ? [own] : []
}

/** A library calls a mutation's function, so the line that started the mutation is not among a request's frames. */
function framesOfRequest(data: RecordingData, row: InstructionRow): CallSource[] {
  const [request] = row.requests
  const parent = data.row(row.parentId ?? '')
  const caller = parent?.kind === 'mutation' ? data.callSourceOf(parent) : null
  return [
    ...(request ? framesAt(data, request.position, request.callSource) : []),
    ...(caller ? [caller] : []),
  ]
}

const knownWrappers = new WeakMap<RecordingData, { rows: number; lines: Set<string> }>()

function wrappersOf(data: RecordingData): Set<string> {
  const known = knownWrappers.get(data)
  if (known?.rows === data.rows.length) return known.lines
  const uses = new Map<string, { kinds: Set<string>; callers: Set<string> }>()
  for (const row of data.rows.slice(-MAX_ROWS_READ).filter(({ kind }) => kind === 'request')) {
    const keys = framesOfRequest(data, row).map(keyOf)
    keys.forEach((key, index) => {
      const { kinds, callers } = entryOf(uses, key, () => ({
        kinds: new Set<string>(),
        callers: new Set<string>(),
      }))
      kinds.add(requestTypeOf(row.requests[0]))
      // A library may be the only caller, for each of its queries and mutations.
      callers.add([...keys.slice(index + 1), data.row(row.parentId ?? '')?.type].join())
    })
  }
  const isWrapper = (key: string): boolean => {
    const use = uses.get(key)
    return use !== undefined && use.kinds.size > MAX_KINDS_OF_A_LINE && use.callers.size > 1
  }
  const lines = new Set([...uses.keys()].filter(isWrapper))
  knownWrappers.set(data, { rows: data.rows.length, lines })
  return lines
}

/** `chain` runs from the handler to the request or the write, and is empty where it would hold `lead` alone. */
export function callChainOf(
  data: RecordingData,
  fault: Fault,
  line: CallSource | null,
): { lead: CallSource | null; chain: CallSource[] } {
  const write = fault.race?.older
  const request = fault.rows.find(({ kind, requests }) => kind === 'request' && requests.length > 0)
  const isAboutRequest = !fault.proof && !write?.callSource && request !== undefined
  const frames =
    fault.proof?.lines ??
    (isAboutRequest ? framesOfRequest(data, request) : write ? framesAt(data, write.position, line) : [])
  const own = frames.findIndex((frame) => line && keyOf(frame) === keyOf(line))
  if (own < 0) return { lead: line, chain: [] }
  if (!isAboutRequest) return { lead: line, chain: frames.length > 1 ? frames.toReversed() : [] }
  const isOwnLine = (frame: CallSource): boolean => !wrappersOf(data).has(keyOf(frame))
  const handler = data.app.root(request.rootId)?.callSource
  // Where only a library called the wrapper, the app's nearest line is the one that began it all.
  if (handler && isOwnLine(handler) && !frames.some(isOwnLine)) frames.push(handler)
  const lead = leadAmong(frames.slice(own).filter(isOwnLine), fault) ?? null
  return { lead, chain: frames.length > 1 || !lead ? frames.toReversed() : [] }
}

function leadAmong(frames: CallSource[], { variant }: Fault): CallSource | undefined {
  if (variant !== 'submittedTwice') return frames.at(0)
  // The guard against a second press belongs in the handler. An engine's stack also has the lines that only call that.
  const [outermost, next] = frames.toReversed()
  return next && outermost.file.includes('://') && outermost.file === next.file ? next : outermost
}
