import { failure } from '../../model/failures'
import { RecordingData } from '../../recording/recording-data'
import { awaitsDeletion, deletionNote, sendDeletions, type ServerCopy } from '../relay/deletions'
import type { Manifest } from '../storage/storage'
import { uniqueId } from '../../model/unique-id'
import { newManifest } from './ledger'
import { noSuchRecording, recoverSpill } from './library'
import { snapshotOf } from './loaded-recording'
import type { Spill } from './protocol'
import type { Session } from './session'

const RENEWAL_POLLS = 100
const RENEWAL_POLL_MS = 50

export async function updateRecording(
  session: Session,
  id: string,
  changes: Partial<Manifest>,
): Promise<void> {
  const wanted = changes.name !== undefined || changes.pinned === true
  const stored = await session.storage.change(
    id,
    (current) => current && { manifest: { ...current, ...changes, wanted: wanted || current.wanted } },
  )
  if (!stored)
    throw (await session.shelf.read(id, () => [])) ? new Error(failure('readOnly')) : noSuchRecording(id)
  await announce(session, id)
}

/** A recording that began ahead of its page's `<title>` is named after the host, until this is called. */
export async function nameAfterTitle(session: Session, title: string): Promise<void> {
  const { own, storage } = session
  const { recording, title: host } = own.page
  own.page.title = title
  if (own.manifest.wanted || own.manifest.name !== host || title === host) return
  await own.commit()
  await storage.change(recording, (current) => current && { manifest: { ...current, name: title } })
  await announce(session, recording)
}

export async function removeRecording(session: Session, id: string): Promise<ServerCopy> {
  const { shelf, storage, follower, settings } = session
  if (id === session.own.manifest.id) await session.switchTo(uniqueId(), {})
  else if (await shelf.isWrittenHere(id)) throw new Error(failure('liveCannotBeDeleted'))
  // The list has the dev server's recordings also while it is away.
  const manifest = (await shelf.list()).find((each) => each.id === id)
  if (manifest?.device && shelf.server?.live.has(id)) throw new Error(failure('liveCannotBeDeleted'))
  const note = (manifest?.relay ?? manifest?.device) && deletionNote(manifest, newManifest('', ''))
  if (id === follower.recording?.manifest.id) follower.show(undefined)
  // The note is stored first, so that closing the tab now cannot leave a copy that nothing deletes.
  if (note) await storage.save(note.manifest.id, () => note)
  await storage.change(id, () => 'delete')
  session.peers.release(id)
  const url = settings.server?.url ?? settings.relay?.url
  if (note && url) await sendDeletions(storage, { url, token: settings.server?.token })
  await announce(session, id)
  return !note ? 'none' : (await awaitsDeletion(storage, id)) ? 'later' : 'deleted'
}

export async function clearOpenRecording(session: Session): Promise<void> {
  const { id, device } = session.opened.manifest
  if (device) throw new Error(failure('readOnly'))
  if (session.follower.recording) {
    if (await session.shelf.isWrittenHere(id)) throw new Error(failure('liveCannotBeCleared'))
    const empty = new RecordingData()
    await session.storage.change(
      id,
      (current) => current && snapshotOf(empty, { ...current, history: uniqueId(), updatedAt: Date.now() }),
    )
    session.peers.release(id)
  } else {
    session.own.clear()
    await session.own.commit()
  }
  await announce(session, id)
}

/** Has the tab that writes `id` go on in a new recording, and resolves to that one's id once it can be read. */
export async function renewRecording({ peers, shelf }: Session, id: string): Promise<string> {
  const next = uniqueId()
  peers.renew(id, next)
  for (let poll = 0; poll < RENEWAL_POLLS; poll++) {
    if (await shelf.read(next, () => [])) return next
    await new Promise((resolve) => setTimeout(resolve, RENEWAL_POLL_MS))
  }
  throw new Error(failure('notLive'))
}

export async function recoverSpills(session: Session, spills: Spill[]): Promise<string[]> {
  const done: string[] = []
  for (const spill of spills) {
    const { recording, id } = spill.page
    if (recording === session.own.manifest.id) {
      session.own.recover(spill)
      await session.own.commit()
    } else if (!(await recoverSpill(session.storage, session.host.presence, spill).catch(() => false)))
      continue
    done.push(id)
    session.mirror?.changed(recording)
    await session.refresh(recording)
  }
  return done
}

async function announce(session: Session, id: string): Promise<void> {
  session.host.presence.announce(id)
  session.mirror?.changed(id)
  await session.refresh(id)
  session.publish()
}
