import { partOf } from '../../model/job'
import { RecordingData } from '../../recording/recording-data'
import { redactedSegments } from '../../recording/segment/redact-stored'
import { indexOfMarker } from '../fcpu/parts'
import { FcpuReader } from '../fcpu/read-fcpu'
import { wordsIn } from '../messages'
import { FileBytes } from '../reading/file-bytes'
import { ImportError } from '../reading/limits'
import { Warnings } from '../reading/warnings'
import type { ImportedFile, ImportFileOptions } from './imported-file'
import { JsonImport } from './json-import'

export async function importFile(file: Blob, options: ImportFileOptions): Promise<ImportedFile> {
  if (await isFcpu(file, options)) return importFcpu(file, options)
  const reading = new JsonImport(file, options, false)
  const imported = await reading.intoRecording()
  // A tool that sorts keys puts `format` after `events`, too late to tell how they are to be read.
  return reading.wasMisled ? new JsonImport(file, options, true).intoRecording() : imported
}

/** No text file holds the marker. It need not come first, since the file's start may be what is damaged. */
async function isFcpu(file: Blob, { language }: ImportFileOptions): Promise<boolean> {
  const unreported = { pause: async () => undefined }
  for await (const bytes of new FileBytes(file, unreported, new Warnings(wordsIn(language))).pieces()) {
    const isZip = bytes[0] === 0x50 && bytes[1] === 0x4b
    return !isZip && indexOfMarker(bytes) >= 0
  }
  return false
}

async function importFcpu(file: Blob, options: ImportFileOptions): Promise<ImportedFile> {
  const { job, language, joinTo, redact } = options
  const warnings = new Warnings(wordsIn(language))
  if (joinTo) throw new ImportError(warnings.words.joinNeedsHar)
  const data = new RecordingData({ closed: true, prunable: false })
  const reader = new FcpuReader(warnings)
  const { simulated, ...history } = await reader.readAll(
    new FileBytes(file, partOf(job, 0, 0.6), warnings).pieces(),
  )
  const segments = redactedSegments(reader.segments, redact)
  data.reserve(segments.reduce((sum, { count }) => sum + count, 0))
  for (const [index, segment] of segments.entries()) {
    data.append(segment)
    await job.pause(0.6 + (0.4 * index) / segments.length)
  }
  Object.assign(data.state, history)
  await job.pause(1)
  return { format: 'fcpu', data, simulated, warnings: warnings.list() }
}
