// Whether an element is shown or can be used, and what it links to, as the app's own lines set these.
import type { Site } from '../../capture/causes/sites'
import { Place, type WriteOrigin } from '../../capture/writes/place'
import { entryOf } from '../../model/collections'
import { elementName, isFrameworks, LIVE_REGION } from './contents'

interface Look {
  place: Place
  /** The line that set it last. */
  site?: Site
}

/** `name` is a member, such as `hidden`, or a member's member, such as `style.display` or `classList.open`. */
function lookOf(element: Element, name: string): unknown {
  const [member, key] = name.split('.')
  if (member === 'classList') return element.classList.contains(key)
  if (key) return Reflect.get(Object(Reflect.get(element, member)), key)
  const attribute = element.getAttribute(member === 'className' ? 'class' : member)
  return member === 'hidden' || member === 'disabled' ? attribute !== null : attribute
}

export class Looks {
  private readonly looks = new WeakMap<Element, Map<string, Look>>()
  /** For each look that a line was about to set: what records the value once it has. */
  private readonly unread = new Map<Look, () => void>()

  noteLine(element: Element, site: Site, origin: WriteOrigin): void {
    // A framework's own lines only draw its state.
    if (!element.isConnected || (!site.basis && isFrameworks(element))) return
    const { name } = site
    const ofElement = entryOf(this.looks, element, () => new Map())
    const look = entryOf(ofElement, name, (): Look => ({
      place: new Place('screen', `${elementName(element)}.${name}`),
    }))
    // A function that sets it one way for one root and the other way for the next goes by state that it reads.
    const isOneFunction = Boolean(site.within) && site.within === look.site?.within
    const basis = isOneFunction && site.basis === 'own' ? undefined : site.basis
    const announced = element.closest(LIVE_REGION) ? true : undefined
    const traits = { control: true, look: true, announced, drawn: basis ? undefined : true } as const
    const before = lookOf(element, name)
    look.site = site
    this.unread.get(look)?.()
    if (this.unread.size === 0) void this.readSoon()
    this.unread.set(look, () => look.place.write(before, lookOf(element, name), { ...origin, basis, traits }))
  }

  private async readSoon(): Promise<void> {
    await undefined
    for (const record of this.unread.values()) record()
    this.unread.clear()
  }
}
