// Other people's readers of our exports.
import { createRequire } from 'node:module'
import * as Trace from '@paulirish/trace_engine'
import Ajv from 'ajv'
import harSchemas from 'har-schema'
import { expect } from 'vitest'
import { saveJson } from './files'

const ajv = new Ajv({ schemas: [], schemaId: 'auto' })
ajv.addMetaSchema(createRequire(import.meta.url)('ajv/lib/refs/json-schema-draft-06.json'))
ajv.addSchema(Object.values(harSchemas))

export async function validHarEntries(data) {
  const har = await saveJson(data, 'har')
  expect(ajv.validate('har.json', har) || ajv.errors).toBe(true)
  for (const {
    time,
    timings: { ssl, comment: _, ...timings },
  } of har.log.entries) {
    expect(Object.values(timings).reduce((sum, length) => sum + Math.max(0, length), 0)).toBeCloseTo(time, 6)
    expect(ssl).toBeLessThanOrEqual(timings.connect)
  }
  return har.log.entries
}

export async function readByChrome(data) {
  const { traceEvents } = await saveJson(data, 'chrome-trace')
  const model = Trace.TraceModel.Model.createWithAllHandlers()
  await model.parse(traceEvents)
  const { Renderer, Flows } = model.parsedTrace().data
  const threads = [...Renderer.processes.values()].flatMap((process) => [...process.threads.values()])
  return {
    traceEvents,
    slices: threads.flatMap((thread) => [...thread.entries]),
    nodes: Renderer.entryToNode,
    flows: Flows.flows,
  }
}
