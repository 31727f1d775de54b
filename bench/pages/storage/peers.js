import Dexie from 'dexie'
import { cpuDebugger, cpuLogger } from 'front-cpu/debug'
import { demoEvents, questionsFor, timed } from './demo-events.js'

/** Whole events that share nothing with the app, as any logger must keep them. */
async function plainEvents(count) {
  const { events, times } = await demoEvents(count, 1)
  const starts = new Map()
  return events.map((event, index) => {
    if (event.eventType === 'instruction.created') starts.set(event.instructionId, times[index])
    const sinceStart =
      event.eventType === 'instruction.committed' ? times[index] - starts.get(event.instructionId) : undefined
    const payload = structuredClone(event.payload)
    const metadata = event.metadata && { ...event.metadata, tags: event.metadata.tags?.slice() }
    return {
      ...event,
      eventId: `event-${index}`,
      timestamp: times[index],
      latency: event.latency ?? sinceStart,
      payload,
      metadata,
    }
  })
}

function rowDatabase() {
  const db = new Dexie('rows')
  db.version(1).stores({ events: '++, instructionId, eventType, timestamp' })
  return db
}

export async function storeRows(count) {
  const events = await plainEvents(count)
  const db = await rowDatabase().open()
  const { ms } = await timed(async () => {
    for (let first = 0; first < events.length; first += 1000)
      await db.events.bulkAdd(events.slice(first, first + 1000))
  })
  return { ms, events: events.length }
}

export const readRows = () => timed(async () => (await rowDatabase().events.toArray()).length)

export async function fillTheirs(count) {
  cpuLogger.maxEvents = Infinity
  cpuLogger.ingestBatch(await plainEvents(count))
}

export const askTheirs = (question) => timed(questionsFor(cpuLogger, cpuDebugger)[question])
