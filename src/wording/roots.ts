import type { FrameScript } from '../model/app-events'
import type { CallSource } from '../model/call-source'
import type { RootRef } from '../logging/analysis/story/refs'
import { type Part, say, textOf } from './sentence'

const GESTURES: [RegExp, string][] = [
  [/^(click|pointer(down|up)|mouse(down|up)|touch(start|end))$/, 'click'],
  [/^((before)?input|compositionend)$/, 'input'],
  [/^key/, 'key'],
  [/^change$/, 'change'],
  [/^submit$/, 'submit'],
]

function phraseOf({ kind, trigger, target }: RootRef): string {
  if (kind === null) return 'missing'
  if (kind === 'other') return trigger && target ? 'event' : 'other'
  if (kind !== 'interaction') return kind
  if (trigger === 'submit' && !target.startsWith('form')) return 'submitWith'
  return GESTURES.find(([pattern]) => pattern.test(trigger ?? 'click'))?.[1] ?? 'event'
}

/** "Click on button Save" */
export function rootName(root: RootRef): string {
  const slots = { target: { text: root.target }, trigger: { text: root.trigger ?? '' } }
  return textOf(say(`story.root.${phraseOf(root)}`, slots)).trim()
}

export const rootLink = (root: RootRef): Part => ({ text: rootName(root), root: root.id })

/** `src/Search.vue:12`, without the origin or the query that a dev server adds. */
export const lineName = ({ file, line }: CallSource): string =>
  `${file.replace(/^[a-z][\w+.-]*:\/\/[^/]*\//i, '').replace(/\?.*/, '')}:${line}`

export function scriptName({ functionName, invoker, source }: FrameScript): string {
  const name = functionName || invoker
  return source ? `${name} (${lineName(source)})` : name
}
