// An ordinary app has no instructions and commits nothing, so for its recordings the messages use its own words.
import type { Messages } from './messages'

/** `operation` stands for a mix of requests, actions, queries and mutations. */
export type Noun = 'instruction' | 'request' | 'operation'

const CHINESE = { request: '请求', operation: '操作' }
/** The word is not replaced where it names a placeholder. */
const INSTRUCTION = /(?<!\{)\b(?:([Aa])n )?([Ii])nstruction/g

function reword(text: string, noun: Exclude<Noun, 'instruction'>): string {
  return text
    .replace(INSTRUCTION, (_, article: string | undefined, initial: string) => {
      const word = initial === 'I' ? noun[0].toUpperCase() + noun.slice(1) : noun
      return article ? `${article}${noun === 'request' ? '' : 'n'} ${word}` : word
    })
    .replace(/(条?)指令/g, (_, measure: string) => `${measure && '个'}${CHINESE[noun]}`)
    .replace(/^Committed$/, 'Succeeded')
    .replace(/^committed$/, 'succeeded')
    .replace(/^已提交$/, '成功')
}

export function withNoun(messages: Messages, noun: Noun): Messages {
  if (noun === 'instruction') return messages
  return Object.fromEntries(
    Object.entries(messages).map(([key, value]) => [
      key,
      typeof value === 'string' ? reword(value, noun) : withNoun(value, noun),
    ]),
  )
}
