import { expect, test, vi } from 'vitest'
import { i18n } from '../../../src/ui/i18n'

const flatten = (messages, prefix = '') =>
  Object.entries(messages).flatMap(([key, value]) =>
    typeof value === 'string' ? [[prefix + key, value]] : flatten(value, `${prefix}${key}.`),
  )
const placeholders = (messages) =>
  Object.fromEntries(
    flatten(messages).map(([key, text]) => [key, [...new Set(text.match(/\{\w+\}/g))].sort()]),
  )

const english = i18n.global.getLocaleMessage('en')
const chinese = i18n.global.getLocaleMessage('zh-CN')

test('both languages have every message, with the same placeholders', () => {
  expect(placeholders(chinese)).toEqual(placeholders(english))
})

test('every message compiles', () => {
  const complain = vi.spyOn(console, 'error')
  for (const locale of ['en', 'zh-CN']) {
    for (const [key] of flatten(english)) expect(i18n.global.t(key, {}, { locale })).not.toBe(key)
  }
  expect(complain).not.toHaveBeenCalled()
})
