import type { EpochMilliseconds, Milliseconds } from '../../model/clock'
import type { Untyped } from '../definition'
import { guarded } from '../../model/errors'
import type { EventOwner } from '../../capture/event-owner'
import type { Instruction } from '../instruction'
import { List } from '../list'
import type { Machine } from '../machine'

/** How long after an instruction's end its echo is still recognised. */
const ECHO_LIFETIME: Milliseconds = 10_000
const EVERY_TYPE = '*'

export interface PushMessage<Data = Untyped> {
  type: string
  /** On an echo: the `X-Correlation-ID` of the request that caused it. */
  correlationId?: string
  data?: Data
}

export type PushHandler<Data = Untyped> = (message: PushMessage<Data> & { data: Data }) => unknown

interface Ended extends EventOwner {
  expires: EpochMilliseconds
}

/** INT: the gate that keeps the server's echo of an instruction from being applied twice. */
export class InterruptGate {
  private readonly handlers = new Set<{ type: string; handle: PushHandler }>()
  private readonly named = new Map<string, () => void>()
  private readonly sources = new Set<EventTarget>()
  private readonly listenedFor = new Set<string>()
  private readonly running = new Map<string, Instruction>()
  private readonly ended = new Map<string, Ended>()
  private readonly byExpiry = new List<Ended>()
  private readonly held = new Map<Instruction, PushMessage[]>()
  private everReceived = false

  constructor(private readonly core: Machine<Instruction>) {}

  on(type: string, handle: PushHandler): () => void {
    const handler = { type, handle }
    this.handlers.add(handler)
    for (const source of this.sources) this.listen(source, type)
    return () => void this.handlers.delete(handler)
  }

  register(name: string, handle: PushHandler): () => void {
    this.named.get(name)?.()
    const undo = this.on(EVERY_TYPE, handle)
    this.named.set(name, undo)
    return undo
  }

  connect(source: EventTarget): () => void {
    this.sources.add(source)
    // An EventSource delivers a named event only to those who listen for that name.
    for (const { type } of [{ type: 'message' }, ...this.handlers]) this.listen(source, type)
    // A port holds its messages back until it is started.
    ;(source as Partial<MessagePort>).start?.()
    return () => {
      this.sources.delete(source)
      for (const type of this.listenedFor) source.removeEventListener(type, this.onSourceEvent)
    }
  }

  receive(message: PushMessage): void {
    this.everReceived = true
    this.forgetExpired()
    const { correlationId = '' } = message
    const cause = this.running.get(correlationId)
    if (cause) this.held.set(cause, [...(this.held.get(cause) ?? []), message])
    else this.pass(message, this.ended.get(correlationId))
  }

  /** Called before the instruction's request is sent. */
  expectEcho(instruction: Instruction): void {
    this.running.set(instruction.context.correlationId, instruction)
    if (this.inUse) this.core.observer()?.expectingEcho(instruction)
  }

  /** Called once the instruction has ended and been rolled back, if it was to be. */
  settleEchoes(instruction: Instruction): void {
    const { correlationId } = instruction.context
    const echoes = this.held.get(instruction)
    if (this.running.get(correlationId) === instruction) this.running.delete(correlationId)
    else if (!echoes) return
    // A request may be echoed to a handler that is added only later.
    if (!this.inUse && !instruction.requestsSent) return
    this.held.delete(instruction)
    this.forgetExpired()
    const { id, type, status, tags } = instruction
    const expires = this.core.clock.now() + ECHO_LIFETIME
    const ended: Ended = { id, type, status, tags, context: { correlationId }, stage: 'INT', expires }
    this.ended.set(correlationId, ended)
    this.byExpiry.push(ended)
    for (const echo of echoes ?? []) this.pass(echo, ended)
  }

  private get inUse(): boolean {
    return this.everReceived || this.handlers.size > 0 || this.sources.size > 0
  }

  private pass(message: PushMessage, cause: EventOwner | undefined): void {
    const { type } = message
    const dropped = cause?.status === 'committed'
    this.core.observer()?.pushed(type, cause, dropped)
    if (dropped) return
    for (const handler of [...this.handlers]) {
      if (handler.type !== type && handler.type !== EVERY_TYPE) continue
      guarded(`A handler of "${type}"`, () => handler.handle({ data: undefined, ...message }))
    }
  }

  private forgetExpired(): void {
    const now = this.core.clock.now()
    for (let link = this.byExpiry.first; link && link.item.expires <= now; link = this.byExpiry.first) {
      this.byExpiry.remove(link)
      const { correlationId } = link.item.context
      if (this.ended.get(correlationId) === link.item) this.ended.delete(correlationId)
    }
  }

  private listen(source: EventTarget, type: string): void {
    this.listenedFor.add(type)
    source.addEventListener(type, this.onSourceEvent)
  }

  private readonly onSourceEvent = (event: Event): void => {
    // A source's own `open` and `error` events are not messages.
    if ('data' in event) this.receive(readMessage(event.type, event.data))
  }
}

/** Accepts `{ type, correlationId, data }`, or any other value as the data itself. */
function readMessage(eventName: string, raw: unknown): PushMessage {
  let value = raw
  try {
    if (typeof raw === 'string') value = JSON.parse(raw)
  } catch {
    // Plain text is a message too.
  }
  const fields = Object(value) as Record<string, unknown>
  const correlationId = fields.correlationId ?? fields.correlation_id ?? fields['X-Correlation-ID']
  return {
    type: eventName === 'message' && typeof fields.type === 'string' ? fields.type : eventName,
    correlationId: typeof correlationId === 'string' ? correlationId : undefined,
    data: 'data' in fields ? fields.data : value,
  }
}
