import { cpuDebugger, cpuLogger, startLogger } from '../../../src/logging/client'
import { demoEvents, questionsFor, timed } from './demo-events.js'

/** From the first event given to the collector until the last is stored, in a new recording. */
export async function store(count) {
  const client = startLogger()
  const { events, times } = await demoEvents(count, 1)
  const { id } = await client.recordings.create()
  window.gc()
  const { ms } = await timed(async () => {
    for (let index = 0; index < events.length; index++) {
      client.collector.record(events[index], times[index])
      if (index % 5000 === 0) await client.backPressure()
    }
    await client.flush()
  })
  const { totalEvents } = await cpuLogger.getStats()
  if (totalEvents !== events.length) throw new Error(`${totalEvents} of ${events.length} events were stored.`)
  return { ms, events: totalEvents, id }
}

/** In a page that has just reloaded: from starting the worker to the first figures. */
export const reopen = () => timed(async () => (await cpuLogger.getStats()).totalEvents)

export const askOurs = (question) => timed(questionsFor(cpuLogger, cpuDebugger)[question])

/** Findings read every request, which the worker folds only when something does. */
export const readRequests = () => cpuDebugger.getFindings().then(() => {})
