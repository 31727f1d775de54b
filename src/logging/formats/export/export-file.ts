import type { ExportFormat, ExportSelection } from '../../client/types'
import type { Job } from '../../job'
import type { RecordingData } from '../../recording/recording-data'
import { writeChromeTrace } from './chrome-trace'
import { writeCsv } from './csv'
import { writeHar } from './har'
import { writeJson } from './json'
import { writeOtlp } from './otlp'
import { Output } from './output'
import { Selected } from './selected'

type Writer = (selected: Selected, output: Output) => Promise<void>

const WRITERS = new Map<ExportFormat, Writer>([
  ['json', writeJson],
  ['csv', writeCsv],
  ['har', writeHar],
  ['chrome-trace', writeChromeTrace],
  ['otlp', writeOtlp],
])

export async function exportFile(
  data: RecordingData,
  format: ExportFormat,
  selection: ExportSelection,
  job: Job,
): Promise<Blob> {
  const write = WRITERS.get(format)
  if (!write) {
    throw new TypeError(`There is no export format "${format}". Use ${[...WRITERS.keys()].join(', ')}.`)
  }
  const output = new Output(job, selection.gzip === true)
  const { table } = data
  try {
    await data.withoutEviction(() => write(new Selected(data, selection), output))
  } catch (error) {
    if (data.table === table) throw error
  }
  if (data.table !== table) throw new Error('The recording was cleared while it was being exported.')
  return output.finish(format === 'csv' ? 'text/csv;charset=utf-8' : 'application/json')
}
