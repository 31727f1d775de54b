import type { EpochMilliseconds } from '../model/clock'
import type { SentRequest, WriteRow } from '../recording/app-rows'
import type { RecordingData } from '../recording/recording-data'
import { firstIndex } from '../model/collections'
import type { Contents } from './contents'
import type { Lack } from './rule'

/** −1 if it is not there. `writes` is in time order. */
export function indexAmong(writes: readonly WriteRow[], write: WriteRow): number {
  const index = writes.indexOf(
    write,
    Math.max(
      0,
      firstIndex(writes, ({ time }) => time >= write.time),
    ),
  )
  return index < 0 ? writes.lastIndexOf(write) : index
}

/** Its code was resumed by a reply, a failure, a chunk or a timeout. */
export const isLate = (write: WriteRow): boolean => write.afterRequest !== null || write.is('afterTimer')

/** Made by one root on one reply, and on the same side of a timeout. */
export const isSameTurn = (a: WriteRow, b: WriteRow): boolean =>
  a.root === b.root && a.afterRequest === b.afterRequest && a.is('afterTimer') === b.is('afterTimer')

export const replyOf = ({ app }: RecordingData, write: WriteRow): SentRequest | undefined =>
  app.request(write.afterRequest)

/** When its value was asked for. A root that joins a request in flight asks as it starts. */
export function askedAt(data: RecordingData, write: WriteRow): EpochMilliseconds {
  const sent = replyOf(data, write)
  return sent ? Math.max(sent.request.start, write.root?.start ?? -Infinity) : write.time
}

/** The write to the place whose replacement made this one; else itself. */
export function holderWriteOf({ app }: RecordingData, write: WriteRow): WriteRow {
  const writes = app.places.get(write.within ?? '')?.writes ?? []
  const holder = writes.at(firstIndex(writes, ({ time }) => time > write.time) - 1)
  return holder && isSameTurn(holder, write) ? holder : write
}

/** The screen is watched whenever work overlaps, so state that was not recorded is then no blind spot. */
export function lacksRaces(contents: Contents): Lack | undefined {
  if (contents.screen) return contents.skippedScreen ? { missing: 'skippedWrites', partly: true } : undefined
  return lacksWrites(contents)
}

export function lacksWrites({
  writes,
  tracedRoots,
  unhookedState,
  skippedWrites,
}: Contents): Lack | undefined {
  if (!writes) return { missing: 'writes' }
  if (!tracedRoots) return { missing: 'guessedCauses', partly: true }
  if (unhookedState) return { missing: 'unhooked', partly: true }
  return skippedWrites ? { missing: 'skippedWrites', partly: true } : undefined
}
