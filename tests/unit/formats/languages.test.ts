import { expect, test } from 'vitest'
import { harEntry, harOf, open } from '../../support/files'

const CHINESE = { language: 'zh-CN' }

test('warnings are in English unless Chinese is asked for', async () => {
  const file = harOf(harEntry(), harEntry({ request: {} }))
  expect((await open(file)).warnings).toEqual(['Skipped entry 2 (line 1): it has no request URL.'])
  expect((await open(file, CHINESE)).warnings).toEqual(['已跳过第 2 个条目（第 1 行）：缺少请求 URL。'])
})

test.each([
  ['%PDF-1.7', 'The file looks like a PDF. Accepted', '该文件像是 PDF。支持的格式'],
  ['{"name":"x"}', 'unrelated JSON, with the keys "name"', '像是无关的 JSON，其中的键有 "name"'],
  [
    '{"name":"x","more":[1,',
    'holds no event that can be read (skipped line 1',
    '没有可读取的事件（已跳过第 1 行',
  ],
  [new Uint8Array([0x1f, 0x8b, 8]), 'is gzip data that is cut off', '是被截断或已损坏的 gzip 数据'],
  ['{"format":"frontcpu-recording","version":2,"events":[]}', 'format version 2', '格式版本为 2'],
  [`{"events":[${'['.repeat(300)}`, '200 levels deep (line 1).', '200 层的上限（第 1 行）。'],
])('refusal %# names the same cause in both languages', async (file, english, chinese) => {
  await expect(open(file)).rejects.toThrow(english)
  await expect(open(file, CHINESE)).rejects.toThrow(chinese)
})
