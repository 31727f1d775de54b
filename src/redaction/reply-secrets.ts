import { isGenerated, secrecyOf } from './names'
import { replyBodies } from './page-secrets'

const MAX_KEYS = 60
const MAX_CHARACTERS = 8_000
const NAMED_STRING = /"([\w-]{3,40})"\s*:\s*"([^"\\\s]{8,})"/g

/** The tokens that stand under a secret's name near the top of the latest replies, as in the answer to a login. */
export function takeSecretsOfReplies(): string[] {
  const found: string[] = []
  const judge = (name: string, value: string): void => {
    if (value.length >= 8 && secrecyOf(name) === 'secret' && isGenerated(value) && !value.includes(' '))
      found.push(value)
  }
  for (const body of replyBodies().splice(0)) {
    try {
      if (typeof body !== 'string') eachNamedString(body, judge)
      else
        for (const [, name, value] of body.slice(0, MAX_CHARACTERS).matchAll(NAMED_STRING)) judge(name, value)
    } catch {
      // The app has since put a getter there, and it throws.
    }
  }
  return found
}

function eachNamedString(body: unknown, visit: (name: string, value: string) => void): void {
  const queue = [Array.isArray(body) ? body[0] : body]
  let keysLeft = MAX_KEYS
  for (const fields of queue as Record<string, unknown>[]) {
    for (const name in fields) {
      if (--keysLeft < 0) return
      const value = fields[name]
      if (typeof value === 'string') visit(name, value)
      else if (typeof value === 'object' && !Array.isArray(value)) queue.push(value)
    }
  }
}
