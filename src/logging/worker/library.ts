import type { RecordingInfo } from '../client/types'
import { failure } from '../../model/failures'
import type { Segment } from '../../recording/segment/segment'
import { type Manifest, sizeOf, type Storage } from '../storage/storage'
import { withSegments } from '../storage/stored-segment'
import { instructionsBegunIn, Ledger, newManifest } from './ledger'
import type { Presence } from './presence'
import type { Spill } from './protocol'

export function describe(manifest: Manifest, live: boolean, own: boolean): RecordingInfo {
  const { id, name, format, simulated, createdAt, updatedAt, pinned, evicted, device } = manifest
  const size = { events: sizeOf(manifest, 'events'), bytes: sizeOf(manifest, 'bytes'), evicted }
  const origin = { ...(format && { format }), ...(device && { device }) }
  return { id, name, ...origin, simulated, createdAt, updatedAt, ...size, pinned, live, own }
}

export function noSuchRecording(id: string): Error {
  return new Error(failure('noSuchRecording', { id }))
}

/** Adds to a recording what its closed tab left behind. False if it must be tried again later. */
export async function recoverSpill(storage: Storage, presence: Presence, spill: Spill): Promise<boolean> {
  const { page, batches } = spill
  const before = await storage.read(page.recording, () => [])
  if ((await presence.live()).has(page.recording)) return false
  let recovered = false
  await storage.change(page.recording, (current) => {
    // A page that has claimed it since has the spill too.
    recovered = current?.writer === before?.manifest.writer
    if (!recovered) return undefined
    const manifest = {
      ...(current ?? newManifest(page.recording, page.title, { createdAt: page.startedAt })),
    }
    const ledger = new Ledger(manifest.received, manifest)
    const segments = batches.flatMap((batch): Segment | [] => ledger.admit(page, batch) ?? [])
    const updatedAt = Math.max(current?.updatedAt ?? 0, batches.at(-1)?.time ?? 0)
    const begun = segments.reduce((sum, segment) => sum + instructionsBegunIn(segment), manifest.begun ?? 0)
    return withSegments({ ...manifest, received: ledger.received, updatedAt, begun }, segments)
  })
  presence.announce(page.recording)
  return recovered
}
