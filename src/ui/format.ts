import { i18n } from './i18n'
import { isUnnamed } from './page-settings'

export * from '../phrasing/figures'
export { nameOf } from '../phrasing/voice'

/** Leaves out what is not said. A Chinese full stop takes no space after it. */
export function joinSentences(sentences: readonly (string | undefined)[]): string {
  return sentences.filter(Boolean).join(' ').replaceAll('。 ', '。')
}

export const recordingName = (recording: { name: string }): string =>
  isUnnamed(recording) ? i18n.global.t('shell.picker.untitled') : recording.name
