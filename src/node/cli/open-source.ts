import { createReadStream, existsSync, openAsBlob } from 'node:fs'
import { access, constants, stat } from 'node:fs/promises'
import type { Readable } from 'node:stream'
import type { Doubt } from '../../checks/verdict'
import { importFile } from '../../formats'
import type { ImportFormat } from '../../formats/format-names'
import { wordsIn } from '../../formats/messages'
import { LimitError, LIMITS } from '../../formats/reading/limits'
import { startJob } from '../../model/job'
import type { RecordingData } from '../../recording/recording-data'
import type { EpochMilliseconds } from '../../model/clock'
import { messageOf } from '../../model/errors'
import { type Beside, KeptRecordings } from '../relay/kept-recordings'
import { printable } from '../terminal/printable'
import { type CommandOutput, UsageError } from './command'

export const SOURCE_HELP = `FILE is any file that the dashboard opens, - for standard input, or the id of a recording that the
dev server kept. With none, it is the latest that the dev server kept from this machine's browsers
for the project in the working directory.`

export interface OpenedSource {
  format: ImportFormat
  data: RecordingData
  warnings: string[]
  recording?: string
  /** When its app last loaded or took a hot update, where that is known. */
  freshSince: EpochMilliseconds | undefined
}

const FILE_FAULTS = new Map<unknown, string>([
  ['ENOENT', 'There is no such file, and no kept recording with that id.'],
  ['EISDIR', 'It is a folder, not a file.'],
  ['EACCES', 'Permission to read it is denied.'],
])

/**
 * The first source is the one that was named, or else the latest. `doubts` tell of what could not be opened. What it
 * has to say goes to standard error, apart from the command's result.
 */
export async function openSources(
  name: string | undefined,
  { complain }: CommandOutput,
  beside?: Beside,
): Promise<{ sources: OpenedSource[]; doubts: Doubt[] }> {
  const mayBeKept = name === undefined || (name !== '-' && !existsSync(name))
  const kept = mayBeKept ? new KeptRecordings(process.cwd()) : undefined
  if (name !== undefined && !kept?.has(name)) {
    const opened = await openFile(name)
    for (const warning of opened.warnings) complain(`warning: ${printable(warning)}`)
    return { sources: [opened], doubts: [] }
  }
  const { recordings, doubts } = await (kept as KeptRecordings).open(name, beside).catch((fault: unknown) => {
    throw new UsageError(`${printable(messageOf(fault))}${name === undefined ? ' Or give a file.' : ''}`)
  })
  const sources = recordings.map(({ info, data, freshSince }, index): OpenedSource => {
    const written = info.live
      ? 'still being written'
      : `last written ${new Date(info.updatedAt).toISOString()}`
    const role = index > 0 ? ', which was open beside it' : ''
    complain(printable(`reading the recording ${info.id} (${info.device ?? info.name}, ${written})${role}`))
    return { format: 'frontcpu-recording', data, warnings: [], recording: info.id, freshSince }
  })
  return { sources, doubts }
}

async function openFile(path: string): Promise<OpenedSource> {
  try {
    const imported = await importFile(await contentOf(path), { job: startJob() })
    return {
      ...imported,
      freshSince: imported.data.state.marks.findLast(({ kind }) => kind === 'reload')?.time,
    }
  } catch (fault) {
    const cause = FILE_FAULTS.get((fault as NodeJS.ErrnoException).code) ?? messageOf(fault)
    throw new Error(printable(`${path}: ${cause}`), { cause: fault })
  }
}

/** A file on disk is read piece by piece. A pipe has no size, and can be read only once. */
async function contentOf(path: string): Promise<Blob> {
  if (path === '-') return gathered(process.stdin)
  const stats = await stat(path)
  if (!stats.isFile()) return gathered(createReadStream(path))
  await access(path, constants.R_OK)
  return openAsBlob(path)
}

/** It is held outside the heap, and never written to a disk, since nothing in it is redacted yet. */
async function gathered(stream: Readable): Promise<Blob> {
  const parts: Blob[] = []
  let size = 0
  for await (const chunk of stream as AsyncIterable<Uint8Array<ArrayBuffer>>) {
    if ((size += chunk.length) > LIMITS.fileBytes) throw new LimitError(wordsIn('en'), 'fileBytes')
    parts.push(new Blob([chunk]))
  }
  return new Blob(parts)
}
