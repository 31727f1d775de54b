import { existsSync, readFileSync } from 'node:fs'
import { exportFile, importFile } from '../../src/formats'
import { startJob } from '../../src/model/job'

export const open = (content, options = {}) =>
  importFile(content instanceof Blob ? content : new Blob([content]), { job: startJob(), ...options })

export const save = (data, format, selection = {}) => exportFile(data, format, selection, startJob())

export const saveJson = async (data, format, selection) =>
  JSON.parse(await (await save(data, format, selection)).text())

/** In the order of recording. */
export const eventsIn = (data) =>
  Array.from({ length: data.table.length }, (_, position) => data.event(position))

const SAMPLES = new URL('../../../shared/samples/', import.meta.url)

/** Files from other producers are not ours to ship, so they are kept beside the project. */
export function sample(name, skip) {
  skip(!existsSync(SAMPLES), 'the folder of public sample files is absent')
  return readFileSync(new URL(name, SAMPLES))
}

export const T0 = Date.UTC(2026, 2, 14, 9, 30)

export function harEntry({
  url = 'https://api.example.com/tasks/42',
  status = 200,
  at = 0,
  headers = [],
  ...fields
} = {}) {
  return {
    startedDateTime: new Date(T0 + at).toISOString(),
    time: 100,
    request: { method: 'GET', url, headers },
    response: { status },
    timings: { send: 1, wait: 90, receive: 9 },
    ...fields,
  }
}

export const harOf = (...entries) => JSON.stringify({ log: { version: '1.2', entries } })
