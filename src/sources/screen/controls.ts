// The places on screen that hold one value each: a field, whether a dialog is open, and the address.
import type { Site } from '../../capture/causes/sites'
import { targetInWords } from '../../capture/causes/target-words'
import { Place, type WriteOrigin } from '../../capture/writes/place'
import { entryOf } from '../../model/collections'
import { isFrameworks } from './contents'

const DIALOG = 'dialog[open],[role=dialog]:not([hidden])'
const MAX_FIELDS = 20

interface Field {
  place: Place
  value: string
  /** What is recorded in the place of its value. */
  token: string
  isTyped: boolean
}

/** React lays an accessor of its own over a field's, so the browser's is asked. */
function valueOf(field: Element): string {
  const isBox = /^(?:checkbox|radio)$/.test(field.getAttribute('type') ?? '')
  const key = isBox ? 'checked' : 'value' in field ? 'value' : 'textContent'
  return String(Reflect.get(Object.getPrototypeOf(field), key, field) || '')
}

/** The fields that have changed during the overlap. Their text is compared here, and never recorded. */
export class FormFields {
  private readonly fields = new Map<Element, Field>()
  private edits = 0

  get areAnyKnown(): boolean {
    return this.fields.size > 0
  }

  noteInput(target: EventTarget, origin: WriteOrigin): void {
    if (!(target instanceof HTMLElement) || this.fields.size >= MAX_FIELDS) return
    // Choosing a radio button clears another, with no event of its own.
    for (const [element, other] of this.fields) if (element.isConnected) other.value = valueOf(element)
    const field = this.fieldOf(target)
    field.isTyped = true
    this.write(field, valueOf(target), { ...origin, basis: 'own' })
  }

  /** `changed` is the field or the form that the running code has set. A framework's field only shows its state. */
  noteSet(changed: Element, origin: WriteOrigin, site: Site | undefined): void {
    const isOwnLine = site && !origin.cause.muted && 'value' in changed && !isFrameworks(changed)
    const hasRoom = this.fields.size < MAX_FIELDS && changed.isConnected
    if (!isOwnLine || !hasRoom || this.fields.get(changed)?.isTyped) return this.note(origin, changed)
    const isNew = !this.fields.has(changed)
    const [field, value] = [this.fieldOf(changed), valueOf(changed)]
    if (isNew || value !== field.value) this.write(field, value, { ...origin, basis: site.basis })
  }

  /** The browser's own changes are nobody's. */
  note(origin: WriteOrigin, changed?: Element): void {
    for (const [known, field] of this.fields) {
      if (known.isConnected && 'value' in known && !changed?.contains(known)) continue
      const element = known.isConnected ? known : successorOf(known)
      if (element !== known) this.fields.delete(known)
      if (!element) {
        if (field.isTyped) field.place.unmount()
      } else {
        this.fields.set(element, field)
        const value = valueOf(element)
        const basis = field.value && value.includes(field.value) ? 'current' : 'own'
        if (value !== field.value) this.write(field, value, field.isTyped ? { ...origin, basis } : origin)
      }
    }
  }

  private fieldOf(element: Element): Field {
    return entryOf(this.fields, element, () => ({
      place: new Place('screen', targetInWords(element)),
      value: '',
      token: '[Earlier value]',
      isTyped: false,
    }))
  }

  private write(field: Field, value: string, origin: WriteOrigin): void {
    const token = value && `[Value ${++this.edits}]`
    const traits = { control: true, drawn: origin.basis ? undefined : true } as const
    field.place.record(field.token, token, { ...origin, traits })
    Object.assign(field, { value, token })
  }
}

/** A form that is drawn anew has new fields under the old names. */
function successorOf(field: Element): Element | undefined {
  const name = field.getAttribute('name')
  const [named] = name && field.getAttribute('type') !== 'radio' ? document.getElementsByName(name) : []
  return document.getElementById(field.id) ?? named
}

export class Dialogs {
  private open = new Set(document.querySelectorAll(DIALOG))
  private readonly places = new WeakMap<Element, Place>()

  note(records: readonly MutationRecord[], origin: WriteOrigin): void {
    if (records.every(({ type }) => type === 'characterData')) return
    const before = this.open
    const now = (this.open = new Set(document.querySelectorAll(DIALOG)))
    const [opened, closed] = [
      [...now].filter((one) => !before.has(one)),
      [...before].filter((one) => !now.has(one)),
    ]
    // One that is drawn anew has stayed open.
    while (opened.length > 0 && closed.length > 0)
      this.places.set(opened.pop() as Element, this.placeOf(closed.pop() as Element))
    for (const dialog of [...opened, ...closed])
      this.placeOf(dialog).record(!now.has(dialog), now.has(dialog), { ...origin, traits: { control: true } })
  }

  private placeOf(dialog: Element): Place {
    const place = this.places.get(dialog) ?? new Place('screen', dialog.id ? `#${dialog.id}` : 'dialog')
    this.places.set(dialog, place)
    return place
  }
}

export class Address {
  private readonly place = new Place('screen', 'location')
  private url = new URL(location.href)

  note(origin: WriteOrigin): void {
    const [before, after] = [this.url, (this.url = new URL(location.href))]
    const [old, fresh] = [before, after].map(({ pathname, hash, searchParams }) => ({
      path: pathname + hash,
      query: Object.fromEntries(searchParams),
    }))
    const partial = old.path === fresh.path || undefined
    if (before.href !== after.href)
      this.place.record(old, fresh, { ...origin, traits: { control: true, partial } })
  }
}
