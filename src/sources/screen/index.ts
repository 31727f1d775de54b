// The screen is the one place that every app has, whatever its store. It is watched only while work overlaps.
import { currentCause, runningCall } from '../../capture/causes/context'
import { pageState } from '../../capture/causes/page-state'
import { runtime } from '../../capture/causes/runtime'
import { type SiteId, siteOf } from '../../capture/causes/sites'
import { withoutProxies } from '../../capture/host-values'
import { type AnyMethod, replaceMethod } from '../../capture/patches'
import type { Source } from '../../capture/source'
import { takeAssignment } from '../../capture/writes/assignment'
import { isObject } from '../../capture/writes/differences'
import { noteOverlap, noteShadowRoot, screenWatch } from './watch'

/** What an app calls to change an element's content. An observer's record does not tell the line. */
const CONTENT_METHODS = [
  'replaceChildren',
  'append',
  'prepend',
  'insertAdjacentHTML',
  'insertAdjacentElement',
]

/** Calls `note` after each call of a method, while the screen is watched. */
const thenNoting =
  (note: (target: Element, given: unknown) => void) =>
  (original: AnyMethod): AnyMethod =>
    function (...all) {
      const result = original.apply(this, all)
      if (screenWatch()) note(this as Element, all[0])
      return result
    }

function watchSetter(prototype: object, key: string): void {
  const set = Object.getOwnPropertyDescriptor(prototype, key)?.set as AnyMethod | undefined
  const note = thenNoting((field, value) =>
    screenWatch()?.noteFields(field, takeAssignment(value, key) ?? siteOf(runningCall())),
  )
  if (set) Object.defineProperty(prototype, key, { set: note(set) })
}

/** The transform's mark, which is handed whatever a line is about to hide, disable or give a class. */
function look(site: SiteId, target: unknown): unknown {
  if (pageState().waitingRoots.size === 0) return target
  if (isObject(target) && withoutProxies(target) === target && target instanceof Element) {
    // A hover has no root, and so begins no overlap, until its cause is asked for.
    currentCause()
    screenWatch()?.noteLook(target, siteOf(site))
  }
  return target
}

export const screen: Source = {
  name: 'screen',
  needsTransform: true,
  start() {
    pageState().onOverlap = noteOverlap
    Object.assign(runtime(), { look })
    for (const { prototype } of [HTMLInputElement, HTMLTextAreaElement, HTMLSelectElement])
      for (const key of ['value', 'checked']) watchSetter(prototype, key)
    const noteFields = thenNoting((form) => screenWatch()?.noteFields(form, siteOf(runningCall())))
    const noteAddress = thenNoting(() => screenWatch()?.noteAddress(siteOf(runningCall())))
    const noteLine = thenNoting((element) => screenWatch()?.noteLine(element, siteOf(runningCall())))
    replaceMethod(HTMLFormElement.prototype, 'reset', noteFields)
    for (const key of ['pushState', 'replaceState']) replaceMethod(History.prototype, key, noteAddress)
    for (const key of CONTENT_METHODS) replaceMethod(Element.prototype, key, noteLine)
    replaceMethod(
      Element.prototype,
      'replaceChildren',
      thenNoting((element) => screenWatch()?.noteRedraw(element)),
    )
    replaceMethod(
      Element.prototype,
      'attachShadow',
      (original) =>
        function (options) {
          return noteShadowRoot(original.call(this, options) as ShadowRoot)
        },
    )
    addEventListener('popstate', () => screenWatch()?.noteAddress(undefined))
    addEventListener('input', (event) => screenWatch()?.noteInput(event), { capture: true, passive: true })
    // After an event that a script dispatched, the observer is called only once that script has ended.
    for (const type of ['click', 'input', 'change', 'submit', 'keydown'])
      addEventListener(type, () => screenWatch()?.takeRecords(), { passive: true })
    return true
  },
}
