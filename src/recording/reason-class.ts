import type { ReasonClass } from '../model/events'

export function classOfStatus(status: number): ReasonClass | null {
  if (status === 409) return 'conflict'
  if (status >= 500) return 'http-5xx'
  return status >= 400 ? 'http-4xx' : null
}

const HTTP_STATUS = /(?:\b(?:HTTP(?:\/[\d.]+)?|status|code|error|failed)\b\D{0,12}|^)([45]\d\d)\b(?!\s*ms)/i

/** In English, and in the Chinese of `front-cpu`. The first that matches wins. */
const WORDINGS: [RegExp, ReasonClass][] = [
  [/supersed|latest strategy/i, 'superseded'],
  [/timed?[ -]?out|超时/i, 'timeout'],
  [/\bcommit\b/i, 'commit-error'],
  [/conflict|冲突/i, 'conflict'],
  [/network|failed to fetch|load failed|net::|\bECONN|socket|offline|connection|网络/i, 'network'],
  [/cancel|abort|flushed|取消/i, 'cancelled'],
]

/** For sources that give only words. Null if the words tell nothing. */
export function classOfText(text: string | null): ReasonClass | null {
  if (!text) return null
  const status = HTTP_STATUS.exec(text)
  return status
    ? classOfStatus(Number(status[1]))
    : (WORDINGS.find(([words]) => words.test(text))?.[1] ?? null)
}
