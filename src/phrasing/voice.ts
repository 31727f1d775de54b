// Sentences are made with no Vue, so that the command line says what the dashboard says.
import common from '../words/en/dashboard/common'
import findings from '../words/en/dashboard/findings'
import instruction from '../words/en/dashboard/instruction'
import overview from '../words/en/dashboard/overview'
import story from '../words/en/dashboard/story'
import type { Messages } from '../words/messages'

export interface Voice {
  language: string
  messages: Messages
}

const ENGLISH: Voice = { language: 'en', messages: { common, findings, instruction, overview, story } }
let voice = (): Voice => ENGLISH

/** English until the dashboard gives its reader's language. */
export function speakAs(current: () => Voice): void {
  voice = current
}

export const language = (): string => voice().language

function lookUp({ messages }: Voice, path: readonly string[]): string | undefined {
  let found: string | Messages | undefined = messages
  for (const step of path)
    found = typeof found === 'object' && Object.hasOwn(found, step) ? found[step] : undefined
  return typeof found === 'string' ? found : undefined
}

export const messageAt = (...path: string[]): string | undefined =>
  lookUp(voice(), path) ?? lookUp(ENGLISH, path)

export const word = (key: string): string => messageAt(...key.split('.')) ?? key

/** The name of a stage, phase, status, reason class or kind. One that we do not know is shown as it was recorded. */
export const nameOf = (family: 'stage' | 'phase' | 'status' | 'reason' | 'kind', value: string): string =>
  messageAt('common', family, value) ?? value
