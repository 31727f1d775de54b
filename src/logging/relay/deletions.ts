// A deletion is noted in the browser until the dev server has deleted its copy too. A note is an empty manifest.
import type { Manifest, ReadableStorage, Revision, Storage } from '../storage/storage'
import { RECORDINGS_PATH, type ServerAccess } from './wire'

const TIMEOUT_MS = 4_000

/** `later`: the dev server could not be reached, and is asked again when it can. */
export type ServerCopy = 'none' | 'deleted' | 'later'

const noteIdOf = (id: string): string => `deleted ${id}`

/** `blank` must hold nothing of the recording. */
export function deletionNote({ id, relay }: Manifest, blank: Manifest): Revision {
  return { manifest: { ...blank, id: noteIdOf(id), deletes: { id, ...relay } } }
}

export async function awaitsDeletion(storage: ReadableStorage, id: string): Promise<boolean> {
  return (await storage.read(noteIdOf(id), () => []).catch(() => undefined)) !== undefined
}

/** Never rejects. A note of another browser's recording has no secret, and waits for a dashboard with the token. */
export async function sendDeletions(storage: Storage, { url, token }: ServerAccess): Promise<void> {
  try {
    for (const { id: noteId, deletes } of await storage.list()) {
      const credential = deletes?.secret ?? token
      if (!deletes || credential === undefined) continue
      const query = deletes.project === undefined ? '' : `?project=${deletes.project}`
      const { status } = await fetch(`${url}${RECORDINGS_PATH}/${deletes.id}${query}`, {
        method: 'DELETE',
        headers: { Authorization: `Bearer ${credential}` },
        signal: AbortSignal.timeout(TIMEOUT_MS),
      })
      if (status === 204) await storage.change(noteId, () => 'delete')
    }
  } catch {
    // The server is away, and the notes stay.
  }
}
