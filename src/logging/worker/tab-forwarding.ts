import type { Source } from '../forwarding/ending-watch'
import { Forwarder, type ForwarderHost } from '../forwarding/forwarder'
import type { ForwardingProgress, ForwardingStatus } from '../forwarding/settings'
import { startJob } from '../../model/job'
import type { Manifest } from '../storage/storage'
import type { LoadedRecording } from './loaded-recording'
import type { OwnRecording } from './own-recording'
import type { Settings } from './protocol'
import type { Shelf } from './shelf'

/** Runs a tab's forwarder: finds it its recordings, and keeps its progress in the tab's own manifest. */
export class TabForwarding {
  private forwarder: Forwarder | undefined
  private forwardsAll = false
  private readonly written = new Set<string>()
  private loaded = new Map<string, LoadedRecording>()

  constructor(private readonly tab: { readonly own: OwnRecording; readonly shelf: Shelf; changed(): void }) {}

  get status(): ForwardingStatus | undefined {
    return this.forwarder?.status
  }

  configure({ otlp, forwardsAll = false }: Settings): void {
    const { id, forwarding, begun = 0 } = this.tab.own.manifest
    this.forwardsAll = forwardsAll
    if (!otlp) {
      this.forwarder?.stop()
      this.forwarder = undefined
      this.loaded.clear()
      return this.written.clear()
    }
    this.written.add(id)
    if (this.forwarder) return this.forwarder.configure(otlp)
    const host: ForwarderHost = {
      page: this.tab.own.page.id,
      sources: (progress) => this.sources(progress),
      save: (progress) => {
        const { own } = this.tab
        own.note({ forwarding: progress })
        this.tab.changed()
        return own.commit()
      },
      warn: (message) => console.warn(`[frontcpu] ${message}`),
    }
    const { data } = this.tab.own
    const inFlight = data.rows.filter((row) => data.isInFlight(row)).map((row) => row.id)
    this.forwarder = new Forwarder(otlp, host, { earlier: forwarding, own: { id, begun, inFlight } })
  }

  private async sources({
    since,
    cursors,
    status,
  }: ForwardingProgress): Promise<Map<string, Source | undefined>> {
    const { own, shelf } = this.tab
    const known = new Map(cursors)
    const isCovered = ({ id, format, updatedAt, forwarding }: Manifest): boolean => {
      const sendsItself = !!forwarding?.page && forwarding.status.url === status.url
      return (
        known.has(id) ||
        this.written.has(id) ||
        (this.forwardsAll && !format && updatedAt >= since && !sendsItself)
      )
    }
    const hasOthers =
      this.forwardsAll || [...known.keys(), ...this.written].some((id) => id !== own.manifest.id)
    const others = hasOthers ? (await shelf.list()).filter(isCovered) : []
    const isLive = await shelf.liveness()
    const sources = new Map<string, Source | undefined>()
    const loaded = new Map<string, LoadedRecording>()
    for (const manifest of others) {
      const { id, begun = 0 } = manifest
      if (id === own.manifest.id) continue
      const cursor = known.get(id)
      const hasNews = cursor?.begun !== begun || cursor.pending.length > 0
      let recording = this.loaded.get(id)
      if (hasNews && recording) await shelf.catchUp(recording, startJob())
      else if (hasNews) recording = await shelf.load(id, startJob())
      if (recording && (hasNews || isLive(manifest))) loaded.set(id, recording)
      sources.set(id, hasNews ? recording : undefined)
    }
    // A recording that is missing because site data was cleared is about to be stored anew.
    for (const [id, recording] of this.loaded) {
      if (sources.has(id) || !isLive(recording.manifest)) continue
      sources.set(id, recording)
      loaded.set(id, recording)
    }
    this.loaded = loaded
    await own.load()
    return sources.set(own.manifest.id, own)
  }
}
