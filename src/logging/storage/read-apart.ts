import { failure } from '../../model/failures'
import type { Manifest, Reading, SegmentEntry, SelectEntries } from './storage'

const MAX_ROUNDS = 20

/**
 * Reads from a place that has no transactions. Its writer may merge a segment away between our reading of the
 * manifest and of the segment, so one counts as missing only if the manifest still lists it afterwards.
 */
export async function readApart(
  readManifest: () => Promise<Manifest | undefined>,
  readSegments: (entries: SegmentEntry[]) => Promise<Iterable<[key: string, segment: unknown]>>,
  select: SelectEntries,
): Promise<Reading | undefined> {
  const segments = new Map<string, unknown>()
  const asked = new Set<string>()
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const manifest = await readManifest()
    if (!manifest) return undefined
    const wanted = select(manifest).filter(({ key }) => !asked.has(key))
    if (wanted.length > 0) for (const [key, segment] of await readSegments(wanted)) segments.set(key, segment)
    if (wanted.every(({ key }) => segments.get(key) !== undefined)) return { manifest, segments }
    for (const { key } of wanted) asked.add(key)
  }
  throw new Error(failure('keepsChanging'))
}
