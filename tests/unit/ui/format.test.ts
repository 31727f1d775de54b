import { expect, test } from 'vitest'
import {
  formatBytes,
  formatCount,
  formatDuration,
  formatPercent,
  formatTime,
  nameOf,
} from '../../../src/ui/format'

test.each([
  [0, '0 ms'],
  [0.42, '420 µs'],
  [0.9999, '1 ms'],
  [96.3, '96.3 ms'],
  [1504, '1,504 ms'],
  [12_400, '12.4 s'],
  [59_990, '1 min'],
  [200_000, '3 min 20 s'],
  [5_400_000, '1 h 30 min'],
  [-12, '−12 ms'],
])('%d ms reads "%s"', (ms, text) => expect(formatDuration(ms)).toBe(text))

test('what was not recorded is unknown, never 0', () => {
  for (const format of [formatDuration, formatCount, formatPercent, formatBytes, formatTime]) {
    expect([null, undefined, NaN].map((value) => format(value))).toEqual(['unknown', 'unknown', 'unknown'])
  }
})

test('a rare failure is not rounded away', () => {
  expect([0, 0.00001, 0.8125, 0.99999, 1].map(formatPercent)).toEqual([
    '0%',
    '<0.1%',
    '81.3%',
    '>99.9%',
    '100%',
  ])
})

test('sizes take the unit that fits', () => {
  expect([0, 999, 1500, 999_999, 2.5e9].map(formatBytes)).toEqual([
    '0 B',
    '999 B',
    '1.5 kB',
    '1 MB',
    '2.5 GB',
  ])
})

test('a phase that we do not know keeps its recorded name', () => {
  expect(['TTFB', 'PROXY', '__proto__'].map((phase) => nameOf('phase', phase))).toEqual([
    'First byte',
    'PROXY',
    '__proto__',
  ])
})
