import type { EpochMilliseconds } from '../../model/clock'
import { failure } from '../../model/failures'
import { readApart } from '../storage/read-apart'
import type { Manifest, ReadableStorage, Reading, SegmentEntry, SelectEntries } from '../storage/storage'
import { type KeptManifest, RECORDINGS_PATH, type ServerAccess, unpackFrame } from './wire'

const TIMEOUT_MS = 4_000
const SEGMENTS_TIMEOUT_MS = 60_000
const ENTRIES_PER_REQUEST = 100
const BYTES_PER_REQUEST = 4_000_000

/** The recordings that the dev server keeps. Each reader loads and analyses them for itself. */
export class ServerRecordings implements ReadableStorage {
  /** Those that were being written at the last answer, each with the time by its writer's clock. */
  readonly live = new Map<string, EpochMilliseconds>()
  fault: 'server-lost' | 'token-refused' | undefined

  private listed: Manifest[] = []

  constructor(
    private readonly access: ServerAccess,
    private readonly onFault: () => void,
  ) {}

  get hasToken(): boolean {
    return this.access.token !== undefined
  }

  /** While the server is away, those that it last had. */
  async list(): Promise<Manifest[]> {
    const kept = await this.get('', (response) => response.json() as Promise<KeptManifest[]>).catch(
      () => undefined,
    )
    return (this.listed = kept?.map((manifest) => this.take(manifest)) ?? this.listed)
  }

  read(id: string, select: SelectEntries): Promise<Reading | undefined> {
    const path = `/${encodeURIComponent(id)}`
    const readManifest = async (): Promise<Manifest | undefined> => {
      const kept = await this.get(path, (response) => response.json() as Promise<KeptManifest>)
      return kept && this.take(kept)
    }
    return readApart(readManifest, (entries) => this.readSegments(path, entries), select)
  }

  private async readSegments(path: string, entries: SegmentEntry[]): Promise<[string, unknown][]> {
    const found: [string, unknown][] = []
    for (const rest = [...entries]; rest.length > 0;) {
      let bytes = 0
      const fitting = rest.findIndex((entry) => (bytes += entry.bytes) > BYTES_PER_REQUEST)
      const part = rest.splice(
        0,
        Math.min(ENTRIES_PER_REQUEST, fitting < 0 ? rest.length : Math.max(1, fitting)),
      )
      const keys = part.map(({ key }) => key).join()
      const frame = await this.get(
        `${path}/${keys}`,
        (response) => response.arrayBuffer(),
        SEGMENTS_TIMEOUT_MS,
      )
      if (frame) found.push(...unpackFrame(new Uint8Array(frame)).segments)
    }
    return found
  }

  private take({ live, now, ...manifest }: KeptManifest): Manifest {
    if (live) this.live.set(manifest.id, now)
    else this.live.delete(manifest.id)
    return manifest
  }

  /** Undefined if there is no such thing, or we may not know. */
  private async get<Body>(
    path: string,
    read: (response: Response) => Promise<Body>,
    timeout = TIMEOUT_MS,
  ): Promise<Body | undefined> {
    const { url, token } = this.access
    if (token === undefined) return undefined
    if (this.fault === 'token-refused') throw new Error(failure('tokenRefused'))
    let status = 0
    try {
      const headers = { Authorization: `Bearer ${token}` }
      const response = await fetch(url + RECORDINGS_PATH + path, {
        headers,
        signal: AbortSignal.timeout(timeout),
      })
      status = response.status
      if (!response.ok && status !== 404) throw new Error(`HTTP ${status}`)
      const body = response.ok ? await read(response) : undefined
      this.setFault(undefined)
      return body
    } catch (cause) {
      this.setFault(status === 401 ? 'token-refused' : 'server-lost')
      throw new Error(failure(status === 401 ? 'tokenRefused' : 'serverSilent'), { cause })
    }
  }

  private setFault(fault: ServerRecordings['fault']): void {
    if (fault === this.fault) return
    this.fault = fault
    this.onFault()
  }
}
