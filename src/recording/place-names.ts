// What a place is for, going by the name that its author gave it and by the values that it takes.

const BUSY_VERBS =
  'loading|saving|submitting|fetching|sending|uploading|downloading|processing|deleting|removing|updating|creating|' +
  'adding|refreshing|refetching|reloading|searching|syncing|posting|publishing|validating|checking|verifying|' +
  'connecting|authenticating|signing|logging|paying|importing|exporting|generating|requesting|working|mutating'
const BUSY_NAME = new RegExp(
  `\\b(?:${BUSY_VERBS}|pending|busy|spinner|spinning|loader|wait(?:ing)?|in (?:flight|progress))\\b`,
)
const BUSY_TEXT = new RegExp(
  `^(?:${BUSY_VERBS}|pending|busy|please wait)\\b|^正在|(?:加载|保存|提交|发送|上传|处理|请求)中`,
  'i',
)
/** What is true for as long as a change has not been saved, and rightly stays so after a failure. */
const UNSAVED_NAME =
  /\b(?:dirty|unsaved|unsynced|changes?|changed|modified|stale|outdated|offline|touched|edited|editing)\b/
const PANEL_NAME = /\b(?:open(?:ed)?|show(?:n|ing)?|visible|modal|dialog|drawer|popup|expanded)\b/
const LOCK_NAME =
  /\b(?:disabled|locked|blocked)\b|^is (?!following|watching|attending|going|playing|tracking|sharing)\w+ing$/
/** A busy word in these is about the app's data or its past: `showPending`, `loadingStartedAt`, `sendingAttempts`. */
const ABOUT_BUSY_NAME =
  /\b(?:(?:show|hide|only|include|has) (?:pending|waiting)|(?:pending|waiting) only|at|time|since|attempts?|retries|tries|failed|errors?|done|finished|complete(?:d)?|enabled|mode)\b/
const NOTICE_NAME = /\b(?:errors?|err|toasts?|snackbar|flash|problem|failure|failed)\b/
const NOTICE_TEXT_NAME = /\b(?:message|msg|notice|notification|alert|banner|warning|feedback|hint|success)\b/
const RESTING_STATUS = /^(?:idle|success|succeeded|error|failed|resolved|rejected|fulfilled)$/i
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

/** `savingIds` has gained an id. A list of what is `pending` may be a queue, which a failure rightly leaves. */
function hasGainedBusyId(name: string, before: unknown, after: unknown): boolean {
  const [old, ids] = [before, after].map((value) =>
    value instanceof Set || Array.isArray(value) ? [...value] : [],
  )
  const words = lastWordsOf(name)
  return (
    ids.length > old.length && ids.every(isScalar) && BUSY_NAME.test(words) && !/pending|waiting/.test(words)
  )
}

/** The name or the value says that this write sets work under way. */
export function saysBusy(name: string, before: unknown, after: unknown): boolean {
  const words = lastWordsOf(name)
  if (!isScalar(after)) return hasGainedBusyId(name, before, after)
  const isNamed = isNamedBusy(name, after) && !ABOUT_BUSY_NAME.test(words)
  if (typeof after === 'boolean') return after && isNamed
  const isId = isNamed && Boolean(after) && /\bid$/.test(words)
  // A count of what is under way, or the id of the row that is.
  if (typeof after === 'number') return isId || (isNamed && (before === null || after === Number(before) + 1))
  if (typeof after !== 'string' || !isBusyText(after)) return isId
  // A to-do may be called "Saving up", and an order's status may be "pending".
  const isAmbiguous = /^(?:pending|processing)$/i.test(after) && !RESTING_STATUS.test(String(before))
  const isStatus = /^[a-z]+$/i.test(after) && /\b(?:status|state|phase)$/.test(words) && !isAmbiguous
  return isStatus || isNamed || /…|\.\.\.|中|正在/.test(after)
}

/** It may be a busy flag. Where a flag must be ruled out, doubt is enough. */
export function mayBeBusyFlag(name: string, before: unknown, after: unknown): boolean {
  // An amount is no flag, though it be called `checking` or `pending`.
  if (
    (typeof after !== 'number' && isNamedBusy(name, after)) ||
    saysBusy(name, before, after) ||
    saysBusy(name, after, before)
  )
    return true
  if (typeof after === 'number')
    return /\b(?:progress|percent)$/.test(lastWordsOf(name)) && (before === 0 || after === 0)
  return typeof after === 'boolean' && LOCK_NAME.test(lastWordsOf(name))
}

/** `canSave` is cleared while work is under way. */
export const isPermission = (name: string): boolean => /^can |\benabled$/.test(lastWordsOf(name))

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
