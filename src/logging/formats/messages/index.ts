import type { Language } from '../format-names'
import { english, type Words } from './en'
import { chinese } from './zh-CN'

export type { Words }

export function wordsIn(language: Language | undefined): Words {
  return language === 'zh-CN' ? chinese : english
}
