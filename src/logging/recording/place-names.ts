// What a place is for, going by the name that its author gave it and by the values that it takes.

const BUSY_VERBS =
  'loading|saving|submitting|fetching|sending|uploading|downloading|processing|deleting|removing|updating|creating|' +
  'adding|refreshing|refetching|reloading|searching|syncing|posting|publishing|validating|checking|verifying|' +
  'connecting|authenticating|signing|logging|paying|importing|exporting|generating|requesting|working|mutating'
const BUSY_NAME = new RegExp(
  `\\b(?:${BUSY_VERBS}|pending|busy|spinner|spinning|loader|waiting|in (?:flight|progress))\\b`,
)
const BUSY_TEXT = new RegExp(
  `^(?:${BUSY_VERBS}|pending|busy|please wait)\\b|^正在|(?:加载|保存|提交|发送|上传|处理|请求)中`,
  'i',
)
/** What is true for as long as a change has not been saved, and rightly stays so after a failure. */
const UNSAVED_NAME =
  /\b(?:dirty|unsaved|unsynced|changes?|changed|modified|stale|outdated|offline|touched|edited|editing)\b/
const PANEL_NAME =
  /\b(?:open(?:ed)?|show(?:n|ing)?|visible|modal|dialog|drawer|popup|expanded|active|selected)\b/
const LOCK_NAME =
  /\b(?:disabled|locked|blocked)\b|^is (?!following|watching|attending|going|playing|tracking|sharing)\w+ing$/
const NOTICE_NAME = /\b(?:errors?|err|toasts?|snackbar|flash|problem|failure|failed)\b/
const NOTICE_TEXT_NAME = /\b(?:message|msg|notice|notification|alert|banner|warning|feedback|hint|success)\b/
const LONGEST_BUSY_TEXT = 60

/** `cart.isLoading` gives `cart is loading`. What stands in brackets is an id or a key, and says nothing. */
function wordsOf(name: string): string {
  return name
    .slice(-200)
    .replace(/\[[^\]]*\]|\.value$/g, '')
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .replace(/[^\p{L}\d.]+/gu, ' ')
    .trim()
    .toLowerCase()
}

const lastWordsOf = (name: string): string => wordsOf(name).split('.').at(-1) ?? ''
const isScalar = (value: unknown): boolean => typeof value !== 'object' || value === null
const textOf = (markup: string): string =>
  markup
    .slice(0, 500)
    .replace(/<[^>]*>/g, '')
    .trim()

/** A list of `pendingOrders` is data, so the name counts only for a plain value. */
const isNamedBusy = (name: string, value: unknown): boolean =>
  isScalar(value) && BUSY_NAME.test(wordsOf(name)) && !UNSAVED_NAME.test(lastWordsOf(name))

function isBusyText(value: unknown): boolean {
  const text = typeof value === 'string' ? textOf(value) : ''
  return text.length <= LONGEST_BUSY_TEXT && BUSY_TEXT.test(text)
}

/** The name or the value says that work is under way. */
export function saysBusy(name: string, value: unknown): boolean {
  if (typeof value !== 'string') return Boolean(value) && isNamedBusy(name, value)
  // A to-do may be called "Saving up", and an order's status may be "pending".
  const isStatus =
    /^[a-z]+$/i.test(value) &&
    !/^(?:pending|processing)$/i.test(value) &&
    /\b(?:status|state|phase)$/.test(lastWordsOf(name))
  if (isBusyText(value)) return isStatus || /…|\.\.\.|中|正在/.test(value) || isNamedBusy(name, value)
  return value !== '' && isNamedBusy(name, value) && /\bid$/.test(lastWordsOf(name))
}

/** It may be a busy flag. Where a flag must be ruled out, doubt is enough. */
export function mayBeBusyFlag(name: string, before: unknown, after: unknown): boolean {
  if (isNamedBusy(name, after) || saysBusy(name, before) || saysBusy(name, after)) return true
  return typeof after === 'boolean' && LOCK_NAME.test(lastWordsOf(name))
}

/** It rightly stays set after a failure: an open dialog, or a mark of unsaved changes. */
export function outlastsFailure(name: string): boolean {
  const words = lastWordsOf(name)
  return UNSAVED_NAME.test(words) || NOTICE_NAME.test(words) || PANEL_NAME.test(wordsOf(name))
}

/** An error message or a toast, rather than the app's data. */
export function isNotice(name: string, value: unknown): boolean {
  if (name.startsWith('[')) return false
  return NOTICE_NAME.test(wordsOf(name)) || (isScalar(value) && NOTICE_TEXT_NAME.test(lastWordsOf(name)))
}
