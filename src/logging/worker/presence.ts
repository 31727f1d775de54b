export interface Presence {
  /** Says that this tab writes the recording, until it says so of another or is gone. */
  write(id: string): Promise<void>
  /** The recordings that other tabs are writing, and perhaps this tab's own. */
  live(): Promise<Set<string>>
  announce(id: string): void
  onAnnounced(listener: (id: string) => void): void
}

const LOCK_PREFIX = 'frontcpu.recording.'
const HEARTBEAT_MS = 1_000
const SILENCE_MS = 4_000
const ROLL_CALL_MS = 300

type Message = { changed: string } | { writing: string; tab: string } | { rollCall: true }

/** Holds a Web Lock until the returned function is called. Undefined where there are no locks. */
export function holdLock(name: string): Promise<(() => void) | undefined> {
  return new Promise((resolve) => {
    const held = globalThis.navigator?.locks?.request(
      name,
      { mode: 'shared' },
      () => new Promise<void>((release) => resolve(release)),
    )
    if (held) held.catch(() => resolve(undefined))
    else resolve(undefined)
  })
}

/** By Web Locks, which end with their holder; on plain http, where there are none, by heartbeats. */
export function browserPresence(tab: string): Presence {
  const channel = new BroadcastChannel('frontcpu')
  const post = (message: Message): void => channel.postMessage(message)
  const heard = new Map<string, { id: string; at: number }>()
  let writing = ''
  let release: (() => void) | undefined
  let rollCall: Promise<void> | undefined
  let onChanged: ((id: string) => void) | undefined

  const beat = (): void => post({ writing, tab })
  channel.onmessage = ({ data }: MessageEvent<Message>) => {
    if ('changed' in data) onChanged?.(data.changed)
    else if ('writing' in data) heard.set(data.tab, { id: data.writing, at: performance.now() })
    else beat()
  }

  return {
    async write(id) {
      writing = id
      release?.()
      release = await holdLock(LOCK_PREFIX + id)
      if (release) return
      beat()
      rollCall ??= new Promise((resolve) => {
        post({ rollCall: true })
        setInterval(beat, HEARTBEAT_MS)
        setTimeout(resolve, ROLL_CALL_MS)
      })
    },

    async live() {
      if (!rollCall) {
        const { held = [] } = await navigator.locks.query()
        const names = held.map(({ name = '' }) => name).filter((name) => name.startsWith(LOCK_PREFIX))
        return new Set(names.map((name) => name.slice(LOCK_PREFIX.length)))
      }
      await rollCall
      for (const [other, { at }] of heard) if (performance.now() - at > SILENCE_MS) heard.delete(other)
      return new Set([...heard.values()].map(({ id }) => id))
    },

    announce: (id) => post({ changed: id }),
    onAnnounced: (listener) => (onChanged = listener),
  }
}
