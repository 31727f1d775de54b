import { t } from '../ui/i18n'
import { FAILURES } from '../logging/client/failure-words'

const PATTERNS = Object.entries(FAILURES).map(([name, text]) => {
  const source = text.replace(/[.*+?^$()|[\]\\]/g, '\\$&').replace(/\{(\w+)\}/g, '(?<$1>.*)')
  return { name, pattern: new RegExp(`^${source}$`, 's') }
})

/** A message of the worker or of storage in the current language. The browser's own words stay as they are. */
export function failureText(message: string): string {
  for (const { name, pattern } of PATTERNS) {
    const match = pattern.exec(message)
    if (!match) continue
    const { cause, ...values } = match.groups ?? {}
    return t(`failures.${name}`, { ...values, ...(cause && { cause: failureText(cause) }) })
  }
  return message
}
