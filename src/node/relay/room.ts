import { sizeOf } from '../../logging/storage/storage'
import { THIS_MACHINE } from './device'
import { type FileStore, isLive, type KeptRecord } from './file-store'

export const LIMITS = {
  bytesPerDevice: 500_000_000,
  recordingsPerDevice: 200,
  /** All other devices share this limit, so that this machine always has its room. */
  bytesOfOtherDevices: 1_000_000_000,
  otherDevices: 32,
  days: 30,
}
export type Limits = typeof LIMITS

/** A file takes a block, however small it is. */
const BLOCK_BYTES = 4_096
const DAY = 86_400_000

export const footprintOf = ({ manifest }: KeptRecord): number =>
  sizeOf(manifest, 'bytes') + BLOCK_BYTES * (manifest.segments.length + 1)

const bytesOf = (records: KeptRecord[]): number =>
  records.reduce((sum, record) => sum + footprintOf(record), 0)
const isPrunable = (record: KeptRecord): boolean => !isLive(record) && !record.manifest.pinned

/** The recordings that may go to make room for `record`: those of its own device, the oldest first. */
export function prunableFor(record: KeptRecord, all: KeptRecord[]): KeptRecord[] {
  return all
    .filter(
      (each) =>
        each.deviceKey === record.deviceKey && each.manifest.id !== record.manifest.id && isPrunable(each),
    )
    .sort((a, b) => a.keptAt - b.keptAt)
}

export function removeExpired(store: FileStore, { days }: Limits): void {
  for (const record of store.records())
    if (isPrunable(record) && Date.now() - record.keptAt > days * DAY) store.remove(record.manifest.id)
}

/** Deletes what must go for `record` to be kept. False if that would not be enough, and then it deletes nothing. */
export function makeRoom(store: FileStore, record: KeptRecord, limits: Limits): boolean {
  const all = new Set([
    record,
    ...store.records().filter(({ manifest }) => manifest.id !== record.manifest.id),
  ])
  const fits = (): boolean => {
    const own = [...all].filter(({ deviceKey }) => deviceKey === record.deviceKey)
    if (own.length > limits.recordingsPerDevice || bytesOf(own) > limits.bytesPerDevice) return false
    if (record.deviceKey === THIS_MACHINE) return true
    const others = [...all].filter(({ deviceKey }) => deviceKey !== THIS_MACHINE)
    const devices = new Set(others.map(({ deviceKey }) => deviceKey))
    return devices.size <= limits.otherDevices && bytesOf(others) <= limits.bytesOfOtherDevices
  }
  const candidates = prunableFor(record, [...all])
  let doomed = 0
  while (!fits()) {
    if (doomed === candidates.length) return false
    all.delete(candidates[doomed++])
  }
  for (const { manifest } of candidates.slice(0, doomed)) store.remove(manifest.id)
  return true
}
