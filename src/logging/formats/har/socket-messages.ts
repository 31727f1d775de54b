import { type MessagePayload, messageText, messageType } from '../../../model/message'
import type { TimedEvent } from '../import/event'
import { numbered } from '../import/made-events'
import { numberOf, otherUnitOf, recordOf, timeOf } from '../reading/spellings'
import type { Warnings } from '../reading/warnings'
import type { HarEntry } from './har-entry'
import { harIds } from './har-events'

const [BINARY, FIRST_CONTROL] = [2, 8]

/** The `_webSocketMessages` of an entry, each an instruction whose parent is the socket's. */
export function* messageEvents(
  entry: HarEntry,
  number: number,
  messages: unknown,
  warnings: Warnings,
): Generator<TimedEvent[]> {
  if (!Array.isArray(messages)) return
  const { words } = warnings
  const { instructionId: parentId, correlationId } = harIds(entry, number)
  for (const [index, message] of messages.entries()) {
    const { type: direction, time, opcode, data } = recordOf(message)
    // Chrome lists a socket's errors among its frames. Pings and closes never reach the app.
    if (direction === 'error' || (numberOf(opcode) ?? 0) >= FIRST_CONTROL) continue
    const timestamp = timeOfMessage(time, entry, warnings)
    if ((direction !== 'send' && direction !== 'receive') || timestamp === undefined) {
      warnings.skip(words.message(index + 1, number), words.notAMessage)
      continue
    }
    const text = typeof data === 'string' ? data : ''
    const payload: MessagePayload = {
      url: entry.url,
      direction,
      ...(numberOf(opcode) === BINARY ? { data: `[${bytesIn(text)} bytes]` } : messageText(text)),
    }
    const instructionId = `${parentId}-m${index + 1}`
    const instructionType = messageType('WS', payload)
    const common = { timestamp, instructionId, instructionType, correlationId }
    const origin = direction === 'receive' ? { origin: 'sse' } : {}
    yield numbered(instructionId, [
      {
        eventType: 'instruction.created',
        ...common,
        payload: { instructionType, kind: 'message', parentId, payload, ...origin },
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
