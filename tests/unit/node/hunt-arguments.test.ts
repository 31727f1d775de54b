import { expect, test } from 'vitest'
import { readArguments } from '../../../src/node/cli/hunt/arguments'

// These only read the arguments, so nothing is connected to.
test.each([
  'localhost:3000',
  'http://127.0.0.1:5173/a?b',
  'https://shop.localhost',
  'http://[::1]:80',
  ' LOCALHOST ',
])('%j is this machine', (address) => expect(readArguments([address]).url).toMatch(/^https?:\/\//))

test.each([
  'https://shop.example',
  'localhost.example:3000',
  'http://localhost@shop.example',
  '127.0.0.1.example',
])('%s needs --allow-remote', (address) => {
  expect(() => readArguments([address])).toThrow('is not this machine')
  expect(readArguments([address, '--allow-remote']).allowRemote).toBe(true)
})

test.each([
  [[], 'Start the app'],
  [['3000'], 'is not a web address'],
  [['file:///index.html'], 'is not a web address'],
  [['localhost', '--time', '2m'], 'number of seconds'],
  [['localhost', '--ways', 'late,slow'], '"slow" is no way'],
  [['localhost', '--seed', 'x'], 'whole number'],
  [['localhost', '--fail-on', 'all'], 'error or warning'],
  [['localhost', '--storage-state', 'package.json'], 'is no storage state'],
])('%j is refused with its cause', (args, cause) => expect(() => readArguments(args)).toThrow(cause))
