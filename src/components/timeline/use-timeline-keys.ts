import { useEventListener } from '@vueuse/core'
import { isTyping } from '../../ui/keys'

/** Arrows and the space bar mean something to most controls, so they count only on the rows. */
const ON_ROWS_ONLY = ['ArrowLeft', 'ArrowRight', ' ']

/** Runs the action of a key, named as `KeyboardEvent.key` names it, wherever the user is not typing. */
export function useTimelineKeys(actions: Record<string, () => void>): void {
  useEventListener('keydown', (event) => {
    const { key, target } = event
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return
    if (!Object.hasOwn(actions, key) || !(target instanceof Element)) return
    if (isTyping(event) && !target.matches('[type="range"]')) return
    if (ON_ROWS_ONLY.includes(key) && !target.matches('[role="listbox"], main, body')) return
    event.preventDefault()
    actions[key]()
  })
}
