import { callTimer } from '../../capture/causes/call-timer'
import { context, currentCause, nextTurn } from '../../capture/causes/context'
import { causeOfEvent, pagePath } from '../../capture/causes/entry'
import { replaceMethod } from '../../capture/patches'
import { Root } from '../../capture/causes/root'
import type { Source } from '../../capture/source'
import { watchTimings } from './timing'
import { watchUncaught } from './uncaught'

const INPUTS = [
  'pointerdown',
  'pointerup',
  'click',
  'dblclick',
  'keydown',
  'keyup',
  'input',
  'change',
  'submit',
]

/** Meets each input before the app does, while its target still reads as the user saw it. */
function noteInput(event: Event): void {
  // A click on our dock is none of the app's.
  if ((event.target as Element | null)?.localName === 'frontcpu-dock') return
  const cause = causeOfEvent(event)
  if (!cause) return
  // These events come only from the user, so no call of the app's is in progress, whatever an exception left behind.
  const state = context()
  if (event.isTrusted && event.type.endsWith('down')) state.depth = state.floor = 0
  nextTurn()
  callTimer().begin(cause.root, event)
}

/** What a handler does after it navigates is still the click's, so this root only marks the timeline. */
function watchHistory(trigger: 'pushState' | 'replaceState'): void {
  replaceMethod(
    History.prototype,
    trigger,
    (original) =>
      function (...all) {
        const [page, pathname] = [pagePath(), location.pathname]
        const result = original.apply(this, all)
        const target = pagePath()
        // Apps replace the query string at each keystroke.
        if (trigger === 'pushState' ? target !== page : location.pathname !== pathname)
          new Root('navigation', () => ({ target, trigger }), undefined, currentCause().root.id).recorded()
        return result
      },
  )
}

export const interactions: Source = {
  name: 'interactions',
  start() {
    for (const type of INPUTS) addEventListener(type, noteInput, { capture: true, passive: true })
    addEventListener('popstate', (event) => causeOfEvent(event)?.root.recorded())
    watchUncaught()
    watchHistory('pushState')
    watchHistory('replaceState')
    return watchTimings()
  },
}
