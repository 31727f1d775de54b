// The messages of a socket or an event stream, which Chrome and Playwright keep inside its entry.
import { type MessagePayload, messageText, messageType } from '../../model/message'
import type { TimedEvent } from '../import/event'
import { numbered } from '../import/made-events'
import { numberOf, otherUnitOf, recordOf, textOf, timeOf } from '../reading/spellings'
import type { Warnings } from '../reading/warnings'
import { definedOf } from '../request-traits'
import type { HarEntry } from './har-entry'
import { harIds } from './har-events'

const [BINARY, FIRST_CONTROL] = [2, 8]

/** Each message is an instruction, whose parent is the socket's. `record` is what `entry` was read from. */
export function* messageEvents(
  entry: HarEntry,
  number: number,
  record: Record<string, unknown>,
  warnings: Warnings,
): Generator<TimedEvent[]> {
  const { _webSocketMessages: frames, _eventSourceMessages: pushes } = record
  const [channel, messages] =
    Array.isArray(pushes) && pushes.length > 0 ? (['SSE', pushes] as const) : (['WS', frames] as const)
  if (!Array.isArray(messages)) return
  const { words } = warnings
  const { instructionId: socketId, correlationId } = harIds(entry, number)
  const parentId = recordOf(record._frontcpu).messagesOnly === true ? undefined : socketId
  for (const [index, message] of messages.entries()) {
    const { type, time, opcode, data, eventName } = recordOf(message)
    const direction = channel === 'SSE' ? 'receive' : textOf(type)?.trim().toLowerCase()
    // Chrome lists a socket's errors among its frames. Pings and closes never reach the app.
    if (direction === 'error' || (numberOf(opcode) ?? 0) >= FIRST_CONTROL) continue
    const timestamp = timeOfMessage(time, entry, warnings)
    if ((direction !== 'send' && direction !== 'receive') || timestamp === undefined) {
      warnings.skip(words.message(index + 1, number), words.notAMessage)
      continue
    }
    const text = typeof data === 'string' ? data : ''
    const payload: MessagePayload = definedOf({
      url: entry.url,
      direction,
      event: eventName === 'message' ? undefined : textOf(eventName),
      ...(numberOf(opcode) === BINARY ? { data: `[${bytesIn(text)} bytes]` } : messageText(text)),
    })
    const instructionId = `${socketId}-m${index + 1}`
    const instructionType = messageType(channel, payload)
    const common = { timestamp, instructionId, instructionType, correlationId }
    const origin = direction === 'receive' ? 'sse' : undefined
    yield numbered(instructionId, [
      {
        eventType: 'instruction.created',
        ...common,
        payload: definedOf({ instructionType, kind: 'message', parentId, payload, origin }),
      },
      { eventType: 'instruction.committed', ...common, payload: {} },
    ])
  }
}

/** Chrome writes seconds. Playwright writes milliseconds, or −1 when it is told to leave times out. */
function timeOfMessage(time: unknown, { start }: HarEntry, warnings: Warnings): number | undefined {
  const number = numberOf(time)
  if (number !== undefined && number < 0) {
    warnings.note(warnings.words.noMessageTimes)
    return start
  }
  return number !== undefined && otherUnitOf(number)?.name === 'seconds'
    ? Math.round(number * 1e6) / 1e3
    : timeOf(time, warnings)
}

function bytesIn(base64: string): number {
  return Math.floor(((base64.length - (/={1,2}$/.exec(base64.slice(-2))?.[0].length ?? 0)) * 3) / 4)
}
