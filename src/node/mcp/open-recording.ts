import { openAsBlob } from 'node:fs'
import { stat } from 'node:fs/promises'
import type { Doubt } from '../../checks/verdict'
import { importFile } from '../../formats'
import { startJob } from '../../model/job'
import type { Beside, KeptInfo, KeptRecording, KeptRecordings } from '../relay/kept-recordings'

export interface OpenedRecording extends Omit<KeptRecording, 'info'> {
  info: Pick<KeptInfo, 'id' | 'live' | 'updatedAt'>
}

/** By its id, or from a file such as a hunt leaves. An agent can name any path, so no other kind of file is read. */
export async function openRecording(
  kept: KeptRecordings,
  name: string | undefined,
  beside?: Beside,
): Promise<{ recordings: OpenedRecording[]; doubts: Doubt[] }> {
  if (!name?.endsWith('.fcpu')) return kept.open(name, beside)
  const { mtimeMs } = await stat(name)
  const { data } = await importFile(await openAsBlob(name), { job: startJob() })
  const freshSince = data.state.marks.findLast(({ kind }) => kind === 'reload')?.time ?? -Infinity
  return {
    recordings: [{ info: { id: name, live: false, updatedAt: mtimeMs }, data, freshSince }],
    doubts: [],
  }
}
