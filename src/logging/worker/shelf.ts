import { failure } from '../../model/failures'
import type { Job } from '../../model/job'
import { awaitsDeletion } from '../relay/deletions'
import { markLostEnds } from '../relay/lost-ends'
import type { ServerRecordings } from '../relay/server-recordings'
import type { Manifest, ReadableStorage, Reading, SelectEntries } from '../storage/storage'
import { noSuchRecording } from './library'
import { LoadedRecording } from './loaded-recording'
import type { Peers } from './peers'
import type { Presence } from './presence'

/** Every recording that this tab can read: stored ones, those in another tab's memory, and the dev server's. */
export class Shelf implements ReadableStorage {
  server: ServerRecordings | undefined

  constructor(
    private readonly local: ReadableStorage,
    private readonly peers: Peers,
    private readonly presence: Presence,
  ) {}

  async list(): Promise<Manifest[]> {
    const [kept = [], stored] = await Promise.all([this.server?.list(), this.local.list()])
    // If two recordings have one id, the later in this list wins.
    const deleted = new Set(stored.map(({ deletes }) => deletes?.id))
    const all = [...kept.filter(({ id }) => !deleted.has(id)), ...stored, ...this.peers.held.values()]
    return [...new Map(all.map((manifest) => [manifest.id, manifest])).values()]
  }

  async read(id: string, select: SelectEntries): Promise<Reading | undefined> {
    const held = this.peers.held.has(id) && (await this.peers.read(id, select, await this.isWrittenHere(id)))
    if (held) return held
    const { server } = this
    const stored = await this.local.read(id, select).catch((error: unknown) => {
      if (!server) throw error
    })
    if (stored || !server || (await awaitsDeletion(this.local, id))) return stored ?? undefined
    // While a tab of this browser stores its recording anew, the server's copy must not take its place.
    return (await this.isWrittenHere(id)) ? undefined : server.read(id, select)
  }

  async isWrittenHere(id: string): Promise<boolean> {
    return (await this.presence.live()).has(id)
  }

  async liveness(): Promise<(manifest: Manifest) => boolean> {
    const here = await this.presence.live()
    return ({ id, device }) => (device ? (this.server?.live.has(id) ?? false) : here.has(id))
  }

  async load(id: string, job: Job): Promise<LoadedRecording> {
    const recording = await LoadedRecording.load(this, id, job)
    if (!recording)
      throw this.server?.hasToken === false ? new Error(failure('needsToken', { id })) : noSuchRecording(id)
    await this.checkLiveness(recording)
    await this.checkEnds(recording)
    return recording
  }

  /**
   * Returns false once the recording is deleted. A live one does not count as deleted, since its writer stores it anew.
   */
  async catchUp(recording: LoadedRecording, job: Job): Promise<boolean> {
    // Liveness is checked first, so that a recording that has closed is read to its end.
    await this.checkLiveness(recording)
    if (await recording.catchUp(this, job)) return this.checkEnds(recording).then(() => true)
    const { id } = recording.manifest
    if (!(await this.isWrittenHere(id))) return false
    this.presence.announce(id)
    return true
  }

  /** Only the dev server hears of events that a page did not live to store. */
  private async checkEnds({ data, manifest }: LoadedRecording): Promise<void> {
    const isClosedHere = manifest.relay !== undefined && !data.state.live
    const kept = isClosedHere
      ? await this.server?.read(manifest.id, () => []).catch(() => undefined)
      : undefined
    const { progress } = kept?.manifest ?? manifest
    if (progress) markLostEnds(data, manifest, progress)
  }

  private async checkLiveness(recording: LoadedRecording): Promise<void> {
    const live = (await this.liveness())(recording.manifest)
    const { id, device } = recording.manifest
    // The clock stands still while the server is away, or all that was in flight would seem stuck.
    const wallClock = (): number => (device ? this.server?.live.get(id) : undefined) ?? Date.now()
    Object.assign(recording.data.state, { live, closed: !live, wallClock })
  }
}
