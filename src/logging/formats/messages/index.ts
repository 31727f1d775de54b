import type { ImportOptions } from '../../client/types'
import { english, type Words } from './en'
import { chinese } from './zh-CN'

export type { Words }

export function wordsIn(language: ImportOptions['language']): Words {
  return language === 'zh-CN' ? chinese : english
}
