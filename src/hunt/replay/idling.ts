// Hands a page its replies, and waits until it has done all that follows from them.
import { setTimeout as sleep } from 'node:timers/promises'
import type { Frame, Page } from '@playwright/test'
import type { Milliseconds } from '../../model/clock'
import type { AgentMessage, Timer } from '../page/agent'
import type { ReplyPart } from '../tape/request'
import type { PageEvents } from './page-events'
import type { Switchboard } from './switchboard'

/** It only bounds a wait for something that has gone wrong. */
const MAX_FILE_TIME: Milliseconds = 20_000

export interface IdleState {
  timers: Timer[]
  activity: number
}

export interface Delivery {
  frame: Frame
  id: string
  parts: ReplyPart[]
}

/** The main frame comes first. A frame that leaves meanwhile gives nothing. */
export function inFrames<Value>(
  page: Page,
  ask: (frame: Frame) => Promise<Value>,
): Promise<(Value | undefined)[]> {
  const frames = page.frames().filter((frame) => /^(?:http|about:srcdoc)/.test(frame.url()))
  return Promise.all(frames.map((frame) => ask(frame).catch(() => undefined)))
}

/** Hands over the parts of a reply, if any, and waits until files have loaded and every frame is idle. */
export async function untilIdle(
  { page, events, board }: { page: Page; events: PageEvents; board: Switchboard },
  afterPaint: boolean,
  delivery?: Delivery,
): Promise<IdleState> {
  const { requestedFiles, loading } = events
  for (const deadline = performance.now() + MAX_FILE_TIME; ; delivery = undefined) {
    const files = requestedFiles.size
    const states = await inFrames(page, async (frame) => {
      const { messages, ...state } = await frame.evaluate(deliverAndIdle, {
        id: delivery?.id ?? '',
        parts: delivery?.frame === frame ? delivery.parts : [],
        step: board.player.step,
        // A browser draws no frames for an iframe that is out of sight.
        afterPaint: afterPaint && frame === page.mainFrame(),
      })
      for (const message of messages) board.hear(frame, message)
      return state
    })
    if (page.isClosed()) throw new Error('the page was closed')
    const isLeaving = states.length > 0 && states[0] === undefined
    const isQuiet = loading.size === 0 && files === requestedFiles.size && !isLeaving
    if (isQuiet || performance.now() > deadline) {
      loading.clear()
      return { timers: states.flatMap((state) => state?.timers ?? []), activity: states[0]?.activity ?? 0 }
    }
    do await sleep(5)
    while (loading.size > 0 && performance.now() < deadline && !page.isClosed())
  }
}

async function deliverAndIdle(given: {
  id: string
  parts: ReplyPart[]
  step: number
  afterPaint: boolean
}): Promise<IdleState & { messages: AgentMessage[] }> {
  const agent = globalThis.__frontcpuAgent
  agent.step = given.step
  for (const part of given.parts) {
    const receive = agent.receivers.get(given.id)
    if (part.kind === 'end') agent.receivers.delete(given.id)
    receive?.(part)
    // Each message of a stream comes in a task of its own.
    if (given.parts.length > 3) await agent.idle(false)
  }
  await agent.idle(given.afterPaint)
  return { timers: agent.timers(), activity: agent.activity, messages: agent.outbox?.splice(0) ?? [] }
}
