import { existsSync, openAsBlob } from 'node:fs'
import { access, constants, readFile, stat } from 'node:fs/promises'
import { blob } from 'node:stream/consumers'
import { importFile } from '../../formats'
import type { ImportFormat } from '../../formats/format-names'
import { startJob } from '../../model/job'
import type { RecordingData } from '../../recording/recording-data'
import type { EpochMilliseconds } from '../../model/clock'
import { messageOf } from '../../model/errors'
import { KeptRecordings } from '../relay/kept-recordings'
import { printable } from '../terminal/printable'
import { type CommandOutput, UsageError } from './command'

export const SOURCE_HELP = `FILE is any file that the dashboard opens, - for standard input, or the id of a recording that the
dev server kept. With none, it is the latest that the dev server kept from this machine's browsers
for the project in the working directory.`

export interface OpenedSource {
  format: ImportFormat
  data: RecordingData
  warnings: string[]
  isPartial?: boolean
  /** Of one that the dev server kept. */
  recording?: string
  /** Says so if the dev server had no room for its latest events. */
  shortfall?: string
  /** When its app last loaded or took a hot update, where that is known. */
  freshSince: EpochMilliseconds | undefined
}

const FILE_FAULTS = new Map<unknown, string>([
  ['ENOENT', 'There is no such file, and no kept recording with that id.'],
  ['EISDIR', 'It is a folder, not a file.'],
  ['EACCES', 'Permission to read it is denied.'],
])

/** What it has to say goes to standard error, apart from the command's result. */
export async function openSource(
  name: string | undefined,
  { complain }: CommandOutput,
): Promise<OpenedSource> {
  const mayBeKept = name === undefined || (name !== '-' && !existsSync(name))
  const kept = mayBeKept ? new KeptRecordings(process.cwd()) : undefined
  if (name !== undefined && !kept?.list().some(({ id }) => id === name)) {
    const opened = await openFile(name)
    for (const warning of opened.warnings) complain(`warning: ${printable(warning)}`)
    return opened
  }
  const { info, data, freshSince, shortfall } = await (kept as KeptRecordings)
    .open(name)
    .catch((fault: unknown) => {
      throw new UsageError(`${printable(messageOf(fault))}${name === undefined ? ' Or give a file.' : ''}`)
    })
  const written = info.live ? 'still being written' : `last written ${new Date(info.updatedAt).toISOString()}`
  complain(printable(`reading the recording ${info.id} (${info.device ?? info.name}, ${written})`))
  const warnings = shortfall ? [shortfall] : []
  for (const warning of warnings) complain(`warning: ${warning}`)
  return { format: 'frontcpu-recording', data, warnings, recording: info.id, freshSince, shortfall }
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
  if (path === '-') return (await blob(process.stdin)) as Blob
  const stats = await stat(path)
  if (!stats.isFile()) return new Blob([await readFile(path)])
  await access(path, constants.R_OK)
  return openAsBlob(path)
}
