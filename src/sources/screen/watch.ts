import { context, currentCause, lastSite } from '../../capture/causes/context'
import { pageState } from '../../capture/causes/page-state'
import { type Site, siteOf } from '../../capture/causes/sites'
import { log } from '../../capture/page-log'
import { originNow, type Place, type WriteOrigin } from '../../capture/writes/place'
import { type Milliseconds, pageTime } from '../../model/clock'
import { Contents } from './contents'
import { Address, Dialogs, FormFields } from './controls'
import { Looks } from './looks'

/** A root that has waited for longer is a long poll or an open stream, and no earlier step of the user's. */
const MAX_WAIT: Milliseconds = 60_000
const MAX_SHADOW_ROOTS = 500
const OBSERVED: MutationObserverInit = {
  subtree: true,
  childList: true,
  characterDataOldValue: true,
  attributeFilter: ['open', 'hidden'],
}

const shadowRoots: WeakRef<ShadowRoot>[] = []
let current: ScreenWatch | undefined

export const screenWatch = (): ScreenWatch | undefined => current

const waits = (): [root: object, since: Milliseconds][] =>
  [...pageState().waitingRoots].filter(([, since]) => pageTime() - since < MAX_WAIT)

/** One stretch of overlapping work. It ends once all of its roots are idle. */
class ScreenWatch {
  readonly roots = new WeakSet<object>()
  private readonly observer = new MutationObserver((records) => this.noteRecords(records))
  private readonly contents = new Contents()
  private readonly fields = new FormFields()
  private readonly dialogs = new Dialogs()
  private readonly address = new Address()
  private readonly looks = new Looks()

  constructor() {
    for (const tree of [document, ...shadowRoots.flatMap((root) => root.deref() ?? [])]) this.observe(tree)
    // The observer's own callback comes too late to tell whose code made a change.
    context().beforeChange = () => this.takeRecords()
  }

  takeRecords(): void {
    this.noteRecords(this.observer.takeRecords())
  }

  observe(tree: Node): void {
    this.observer.observe(tree, OBSERVED)
  }

  /** Returns whether it has ended. */
  endIfIdle(): boolean {
    if (waits().some(([root]) => this.roots.has(root))) return false
    this.observer.disconnect()
    context().beforeChange = current = undefined
    return true
  }

  noteInput(event: Event): void {
    this.note(undefined, (origin) => this.fields.noteInput(event.composedPath()[0], origin))
  }

  noteFields(changed: Element, site: Site | undefined): void {
    if (site || this.fields.areAnyKnown)
      this.note(site, (origin) => this.fields.noteSet(changed, origin, site))
  }

  noteLook(element: Element, site: Site | undefined): void {
    if (site && !this.endIfIdle() && this.roots.has(currentCause().root))
      this.looks.noteLine(element, site, originNow(site))
  }

  noteRedraw(element: Element): void {
    this.contents.redrawn.add(element)
  }

  noteAddress(site: Site | undefined): void {
    this.note(site, (origin) => this.address.note(origin))
  }

  /** `place` is where another source records the same change. */
  noteLine(element: Element, site: Site | undefined, place?: Place): void {
    if (site || place) this.contents.lines.set(element, { ...originNow(site), within: place })
  }

  private noteRecords(records: MutationRecord[]): void {
    if (records.length + this.contents.redrawn.size === 0) return
    this.note(siteOf(lastSite()), (origin) => {
      this.fields.note(origin)
      this.dialogs.note(records, origin)
      this.contents.note(records, origin, waits()[0][1])
    })
  }

  private note(site: Site | undefined, write: (origin: WriteOrigin) => void): void {
    if (this.endIfIdle()) return
    const origin = { ...originNow(site), basis: undefined }
    const { root, reply } = origin.cause
    // Ticks and moves of the pointer never stop coming, and mean to be overwritten.
    const isLeftOut = !this.roots.has(root) || (!reply && (root.isRapid || root.kind === 'timer'))
    try {
      write(isLeftOut ? { ...origin, cause: { ...origin.cause, muted: true } } : origin)
    } catch {
      // The change is lost, and the app goes on.
    }
  }
}

export function noteOverlap(root: object): void {
  const waiting = waits().map(([one]) => one)
  current?.endIfIdle()
  if (waiting.length > 0 && log()) current ??= new ScreenWatch()
  for (const one of [root, ...waiting]) current?.roots.add(one)
}

/** An observer of the document does not see into a shadow tree. */
export function noteShadowRoot(root: ShadowRoot): ShadowRoot {
  if (root.host.localName === 'frontcpu-dock') return root
  if (shadowRoots.push(new WeakRef(root)) > MAX_SHADOW_ROOTS) shadowRoots.shift()
  current?.observe(root)
  return root
}
