// What the page posts to its worker. It holds secrets, and is never stored or sent anywhere else.
import type { CopiedEvent, EventMetadata } from '../../model/events'
import type { Draft } from '../../redaction/page-secrets'
import type { RedactionRules } from '../../redaction/redactor'
import type { AttemptFacts, Edge } from '../sink'
import type { EpochMilliseconds, Milliseconds } from '../../model/clock'

export const NoteKind = { Whole: 0, Own: 1, Edges: 2, Request: 3 } as const

/** The first three parts of an instruction's address, and the tags of its dispatch. */
export type Address = [id: string, type: string, correlationId: string, tags: readonly string[] | undefined]

export type OwnNote = [
  kind: typeof NoteKind.Own,
  time: EpochMilliseconds,
  address: Address,
  eventType: string,
  stage: string,
  status: string,
  payload: object,
  duration: Milliseconds | undefined,
  latency: Milliseconds | undefined,
  metadata: EventMetadata | undefined,
  callSource: unknown,
]

/** `offset` turns the source's clock into the wall clock. */
export type EdgesNote = [
  kind: typeof NoteKind.Edges,
  offset: Milliseconds,
  address: Address,
  attempt: AttemptFacts,
  edges: Edge[],
]

export type Note =
  | [kind: typeof NoteKind.Whole, time: EpochMilliseconds, event: CopiedEvent]
  | OwnNote
  | EdgesNote
  | [kind: typeof NoteKind.Request, offset: Milliseconds, record: object]

/** One batch of notes, with all that is needed to make a segment of them. */
export interface Journal {
  notes: Note[]
  /** How many events they stand for. */
  count: number
  /** About how many bytes they hold. */
  size: number
  /** Events without an id are numbered from here. */
  firstId: [prefix: string, number: number]
  rules: RedactionRules | undefined
  secrets: string[]
  drafts: Draft[]
}
