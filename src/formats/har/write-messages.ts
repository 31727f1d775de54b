import { groupBy } from '../../model/collections'
import type { RecordingData } from '../../recording/recording-data'
import type { InstructionRow } from '../../recording/row'
import { recordOf, textOf } from '../reading/spellings'
import { entryParts } from './write-parts'

const TEXT_FRAME = 1
const NO_TIME = {
  time: 0,
  timings: { blocked: -1, dns: -1, connect: -1, ssl: -1, send: 0, wait: 0, receive: 0 },
}

interface RecordedMessage {
  row: InstructionRow
  channel: string
  url: string
  payload: Record<string, unknown>
}

export class HarMessages {
  /** By the socket's own instruction, which only a HAR has, or else by its address. */
  private readonly groups: Map<InstructionRow | string, RecordedMessage[]>

  constructor(data: RecordingData, rows: readonly InstructionRow[]) {
    const messages = rows.flatMap((row): RecordedMessage | [] => {
      if (row.kind !== 'message') return []
      const payload = recordOf(recordOf(data.payloadOf(row, 'instruction.created')).payload)
      const url = textOf(payload.url)
      return url === undefined ? [] : { row, channel: row.type.split(' ', 1)[0], url, payload }
    })
    const sockets = new Map(rows.flatMap((row) => (row.requests.length === 1 ? [[row.id, row]] : [])))
    this.groups = groupBy(messages, ({ row, channel, url }) => {
      if (channel === 'BEACON') return row.id
      const parent = sockets.get(row.parentId ?? '')
      return parent?.requests[0].url === url ? parent : `${channel} ${url}`
    })
  }

  get isEmpty(): boolean {
    return this.groups.size === 0
  }

  fieldsOf(row: InstructionRow): object | undefined {
    const messages = this.groups.get(row)
    return messages && fieldsOf(messages)
  }

  *entries(): Generator<object> {
    for (const [socket, messages] of this.groups) {
      if (typeof socket !== 'string') continue
      const [{ row, channel, url, payload }] = messages
      const { start, type, error } = row
      if (channel === 'BEACON') {
        const parts = entryParts({
          start,
          method: 'POST',
          url,
          body: payload.data,
          error: error ?? undefined,
        })
        yield { ...parts, ...NO_TIME, _resourceType: 'ping', _frontcpu: { type, opaque: error === null } }
      } else {
        const parts = entryParts({ start, method: 'GET', url, status: channel === 'SSE' ? 200 : 101 })
        yield { ...parts, ...NO_TIME, ...fieldsOf(messages), _frontcpu: { messagesOnly: true } }
      }
    }
  }
}

function fieldsOf(messages: readonly RecordedMessage[]): object {
  const isStream = messages[0].channel === 'SSE'
  const listed = messages.map(({ row, payload: { direction, event, data } }) => ({
    time: row.start / 1000,
    ...(isStream
      ? { eventName: textOf(event) ?? 'message', eventId: '' }
      : { type: textOf(direction), opcode: TEXT_FRAME }),
    data: textOf(data) ?? '',
  }))
  return isStream
    ? { _resourceType: 'eventsource', _eventSourceMessages: listed }
    : { _resourceType: 'websocket', _webSocketMessages: listed }
}
