import type { Language } from './format-names'
import { english, type Words } from '../words/en/formats'
import { chinese } from '../words/zh-CN/formats'

export type { Words }

export function wordsIn(language: Language | undefined): Words {
  return language === 'zh-CN' ? chinese : english
}
