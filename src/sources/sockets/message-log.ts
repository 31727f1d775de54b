import { Allowance } from '../../capture/allowance'
import { appCallerOf } from '../../capture/caller'
import type { Cause } from '../../capture/causes/cause'
import { nobody } from '../../capture/event-owner'
import { describeOpaque } from '../../capture/host-values'
import { pageOrigin } from '../../capture/network/page-url'
import { log } from '../../capture/page-log'
import { startInstruction } from '../../capture/watched-instruction'
import { type Milliseconds, realClock } from '../../model/clock'
import { type MessageChannelName, type MessagePayload, messageText, messageType } from '../../model/message'
import { ownTimeout } from '../../model/own-timeout'

/** Each socket may record a burst of messages, and then a fixed number a second. */
const BURST = 50
const A_SECOND = 10
const COUNTED_EVERY: Milliseconds = 1000
const SOURCES = { WS: 'websocket', SSE: 'event-source', BEACON: 'beacon' }

export interface Message extends Omit<MessagePayload, 'data' | 'cutFrom'> {
  data: unknown
  cause: Cause
  /** The function that the app called to send it. */
  callee?: (...all: never) => unknown
  error?: string
}

export class MessageLog {
  private readonly allowance = new Allowance(BURST, A_SECOND)
  private skipped = 0

  constructor(
    private readonly channel: MessageChannelName,
    private readonly routes: readonly string[] | undefined,
  ) {}

  record({ data, cause, callee, error, ...message }: Message): void {
    if (!this.allowance.take(realClock.now())) return this.skip()
    const type = messageType(this.channel, message, { routes: this.routes, page: pageOrigin() })
    const payload: MessagePayload = { ...message, ...messageText(textOf(data)) }
    const instruction = startInstruction('message', type, payload, cause, callee && appCallerOf(callee))
    if (error) instruction.end('failed', { error, reasonClass: 'network' })
    else instruction.end('committed', {})
  }

  private skip(): void {
    if (this.skipped++ > 0) return
    const count = (): void => {
      const payload = { source: SOURCES[this.channel], what: 'messages', count: this.skipped } as const
      log()?.emit(nobody('EX'), 'source.skipped', payload)
      this.skipped = 0
    }
    if (!log()?.defer(count)) ownTimeout(count, COUNTED_EVERY)
  }
}

function textOf(data: unknown): string {
  return typeof data === 'object' && data !== null ? (describeOpaque(data) ?? '[Object]') : String(data)
}
