import type { FrameScript } from '../model/app-events'
import type { CallSource } from '../model/call-source'
import type { RootRef } from '../analysis/story/refs'
import { type Part, say, type Sentence, textOf } from './sentence'
import { messageAt } from './voice'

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

/** An interaction's target begins with its role, such as `button`. Any other is all label. */
function targetOf({ kind, target }: RootRef): Sentence {
  const [, role, name] = (kind === 'interaction' && /^(\S+) ?(.*)$/s.exec(target)) || []
  if (!role) return [{ text: target, style: 'code' }]
  const called = messageAt('story', 'role', role) ?? role
  return name ? [{ text: `${called} ` }, { text: name, style: 'code' }] : [{ text: called, style: 'code' }]
}

/** "Click on button Save". The one styled part is "Save", which tells it from others. */
export const rootPhrase = (root: RootRef): Sentence =>
  say(`story.root.${phraseOf(root)}`, { target: targetOf(root), trigger: { text: root.trigger ?? '' } })

export const rootName = (root: RootRef): string => textOf(rootPhrase(root)).trim()

export const rootLink = (root: RootRef): Part => ({ text: rootName(root), root: root.id })

/** `src/Search.vue:12`, without the origin or the query that a dev server adds. */
export const lineName = ({ file, line }: CallSource): string =>
  `${file.replace(/^[a-z][\w+.-]*:\/\/[^/]*\//i, '').replace(/\?.*/, '')}:${line}`

export function scriptName({ functionName, invoker, source }: FrameScript): string {
  if (!source) return functionName || invoker
  return functionName ? `${functionName} (${lineName(source)})` : lineName(source)
}
