import { t } from './i18n'
import { isUnnamed } from './page-settings'

export * from '../phrasing/figures'
export { nameOf } from '../phrasing/voice'

/** Leaves out what is not said. A Chinese full stop takes no space after it. */
export function joinSentences(sentences: readonly (string | undefined)[]): string {
  return sentences.filter(Boolean).join(' ').replaceAll('。 ', '。')
}

export const recordingName = (recording: { name: string }): string =>
  isUnnamed(recording) ? t('shell.picker.untitled') : recording.name

export const shownName = (name: string): string => name || t('common.unknown')

/** Sorts `task:2` before `task:10`. Unlike a ranking, this order does not change as the counts do. */
export const byName = new Intl.Collator('en', { numeric: true }).compare
