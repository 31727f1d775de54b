import { keptResult } from '../../analysis/query/kept-results'
import { type ExportSelection, Selected } from './selected'
import type { Job } from '../../model/job'
import { RecordingData } from '../../recording/recording-data'
import { redactedSegments } from '../../recording/segment/redact-stored'
import type { RedactionRules } from '../../redaction/redactor'
import { writeFcpu } from '../fcpu/write-fcpu'
import type { ExportFormat, Language } from '../format-names'
import { wordsIn } from '../messages'
import { writeOtlp } from '../otlp/write-otlp'
import { writeChromeTrace } from './chrome-trace'
import { writeCsv } from './csv'
import { writeHar } from '../har/write-har'
import { writeJson } from './json'
import { Output } from './output'

type Writer = (selected: Selected, output: Output) => Promise<void>

const WRITERS = new Map<ExportFormat, Writer>([
  ['fcpu', writeFcpu],
  ['json', writeJson],
  ['csv', writeCsv],
  ['har', writeHar],
  ['chrome-trace', writeChromeTrace],
  ['otlp', writeOtlp],
])

const MEDIA_TYPES: Partial<Record<ExportFormat, string>> = {
  fcpu: 'application/octet-stream',
  csv: 'text/csv;charset=utf-8',
}

export interface ExportFileOptions {
  /** The user's own rules, which are applied with today's built-in ones. */
  redact?: RedactionRules
  simulated?: boolean
  language?: Language
}

export async function exportFile(
  data: RecordingData,
  format: ExportFormat,
  selection: ExportSelection,
  job: Job,
  { redact, simulated = false, language }: ExportFileOptions = {},
): Promise<Blob> {
  const write = WRITERS.get(format)
  if (!write) {
    throw new TypeError(`There is no export format "${format}". Use ${[...WRITERS.keys()].join(', ')}.`)
  }
  const output = new Output(format, job, wordsIn(language), selection.gzip === true)
  const { table } = data
  const counted = selection.query?.trim() ? keptResult(data, selection.resultId) : undefined
  const chosen = counted ? { ...selection, query: undefined, instructionIds: counted } : selection
  try {
    await data.withoutEviction(async () =>
      write(new Selected(await underTodaysRules(data, redact, job), chosen, simulated), output),
    )
  } catch (error) {
    if (data.table === table) throw error
  }
  if (data.table !== table) throw new Error(output.words.clearedMeanwhile)
  return output.finish(MEDIA_TYPES[format] ?? 'application/json')
}

/** An old recording stays as it was stored, so what leaves it is redacted again. */
async function underTodaysRules(
  data: RecordingData,
  rules: RedactionRules | undefined,
  job: Job,
): Promise<RecordingData> {
  const stored = data.table.segments
  const segments = redactedSegments(stored, rules)
  if (segments.every((segment, index) => segment === stored[index])) return data
  const redacted = new RecordingData({ ...data.state, prunable: false })
  for (const segment of segments) {
    redacted.append(segment)
    await job.pause(0)
  }
  return redacted
}
