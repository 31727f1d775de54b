import { EventCopier } from '../../recording/segment/event-copier'
import { Segment } from '../../recording/segment/segment'
import type { Output } from '../export/output'
import type { Selected } from '../export/selected'
import type { FcpuContents, SegmentLabel } from './fcpu-file'
import { packPart } from './parts'

export async function writeFcpu(selected: Selected, output: Output): Promise<void> {
  const history = selected.history()
  const segments = selected.isWhole ? selected.data.table.segments : await copied(selected, output)
  output.refuseOver(
    'fcpuEvents',
    segments.reduce((sum, { count }) => sum + count, 0),
  )
  const contents: FcpuContents = {
    ...history,
    segments: segments.map(({ count, firstTime }) => ({ events: count, start: firstTime })),
  }
  const write = async (json: FcpuContents | SegmentLabel, buffer: ArrayBuffer): Promise<void> => {
    const { part, unpacked } = await packPart({ json, buffer })
    await output.writePacked(part, unpacked)
  }
  await write(contents, new ArrayBuffer(0))
  for (const [index, { data }] of segments.entries()) {
    await write({ index, text: data.text }, data.buffer)
    await output.job.pause((index + 1) / segments.length)
  }
}

/** New segments that hold the selected events, and no text of any other. */
async function copied(selected: Selected, { job }: Output): Promise<Segment[]> {
  const { table } = selected.data
  const copier = new EventCopier()
  const segments: Segment[] = []
  for (const position of selected.positions()) {
    copier.copy(table.locate(position), table.index)
    if (!copier.isFull) continue
    segments.push(new Segment(copier.finish()))
    await job.pause(0)
  }
  return [...segments, new Segment(copier.finish())].filter(({ count }) => count > 0)
}
