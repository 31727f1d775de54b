import { requestType, type RequestTypeOptions } from './request-type'

export type MessageChannelName = 'WS' | 'SSE' | 'BEACON'

export interface MessagePayload {
  url: string
  direction: 'send' | 'receive'
  /** Its text, or the start of that; for anything else, what it is: `[ArrayBuffer of 8 bytes]`. */
  data: string
  cutFrom?: number
  /** A server-sent event's name, unless that is `message`. */
  event?: string
}

const LONGEST_TEXT = 2000

/** `WS receive /chat`. */
export function messageType(
  channel: MessageChannelName,
  { url, direction }: Pick<MessagePayload, 'url' | 'direction'>,
  options?: RequestTypeOptions,
): string {
  return `${channel} ${direction}${requestType('', url, options)}`
}

/** Cut between words, so that half a token is not left for redaction to miss. */
export function messageText(text: string): Pick<MessagePayload, 'data' | 'cutFrom'> {
  if (text.length <= LONGEST_TEXT) return { data: text }
  let end = LONGEST_TEXT
  while (end > 0 && /[\w.+/=-]/.test(text[end])) end--
  return { data: `${text.slice(0, end)}…`, cutFrom: text.length }
}
