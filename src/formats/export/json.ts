import type { RecordingStats } from '../../analysis/shared/recording-stats'
import { countBy } from '../../model/collections'
import type { InstructionRow } from '../../recording/row'
import type { RecordingFile } from '../recording-file'
import { FORMAT, losslessJson, VERSION } from '../tagged-values'
import type { Output } from './output'
import type { Selected } from './selected'

export async function writeJson(selected: Selected, output: Output): Promise<void> {
  const { data } = selected
  const { marks, evicted, dropped, ...history } = selected.history()
  const positions = selected.positions()
  output.refuseOver('events', positions.length)
  const header: Omit<RecordingFile, 'events' | 'stats'> = {
    format: FORMAT,
    version: VERSION,
    ...history,
  }
  output.write(`${JSON.stringify(header).slice(0, -1)},"events":[`)

  const rows = new Set<InstructionRow>()
  const eventCounts = new Map<string, number>()
  await output.each(positions, (position) => {
    const event = data.event(position)
    const row = data.rowAt(position)
    if (row) rows.add(row)
    eventCounts.set(event.eventType, (eventCounts.get(event.eventType) ?? 0) + 1)
    output.element(losslessJson(event))
  })

  const whole = [...rows].filter(({ partial }) => !partial)
  const stats: RecordingStats = {
    totalEvents: positions.length,
    eventCounts: Object.fromEntries(eventCounts),
    instructionCounts: Object.fromEntries(countBy(whole, (row) => row.type)),
    totalInstructions: whole.length,
    totalCorrelations: new Set([...rows].map((row) => row.correlationId).filter(Boolean)).size,
    storageUsage: positions.length,
    maxStorage: data.state.maxEvents,
    evicted,
    dropped,
  }
  const footer: Pick<RecordingFile, 'marks' | 'stats'> = { marks, stats }
  output.write(`\n],${JSON.stringify(footer).slice(1)}\n`)
}
