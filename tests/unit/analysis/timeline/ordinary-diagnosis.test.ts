import { expect, test } from 'vitest'
import { withNoun } from '../../../../src/words/nouns'
import { relatedInstructions } from '../../../../src/analysis/instruction/blocking'
import { instructionDetail } from '../../../../src/analysis/instruction/instruction-detail'
import { inFlightOf } from '../../../../src/analysis/overview/in-flight'
import { overviewOf } from '../../../../src/analysis/overview/overview'
import { traitsOf } from '../../../../src/analysis/overview/traits'
import { statsOf } from '../../../../src/analysis/shared/recording-stats'
import { toMarkdown } from '../../../../src/phrasing/markdown'
import { dataOf, instruction } from '../../../support/recording'
import { running } from '../../../support/timeline'
import { action, click, heldBack, idle, longFrame, request, searchRace, span, write } from './app-events'

const rootId = 'r'
const explain = (events, id, state) => toMarkdown(instructionDetail(dataOf(events, state), { id }))

test('a request is told with its query string, its cause and its write, and with no stages or blockers', () => {
  const text = explain(searchRace(), 'pe')
  expect(text).toContain('## `GET /search?q=pe`')
  expect(text).toContain('Cause: `Typing in input Search`')
  expect(text).toContain('- `results`: `["pear"]` → `["peach", "pear"]` · `src/App.vue:12`')
  expect(text).toContain('### Stale write (Error)')
  expect(text).not.toMatch(/Execute|Who blocked/)
})

test('a save that waited for a connection names the polls that had them, and shares them', () => {
  const polls = Array.from({ length: 24 }, (_, n) => request(`p${n}`, 'GET /poll', n, 3000 + n)).flat()
  const events = [...polls, ...request('save', 'POST /save', 100, 3010, { steps: span('QUEUE', 100, 3000) })]
  expect(explain(events, 'save')).toMatch(/was spent waiting for a connection[^]*`24 × GET \/poll`/)
  expect(relatedInstructions(dataOf(events), { id: 'save' })).toHaveLength(25)
})

test('an action that undoes its update after a 500 is rolled back, with the server’s message', () => {
  const inAction = { instructionId: 'like' }
  const text = explain(
    [
      ...click(rootId, 0, 'button Like'),
      ...action('like', 'posts/like', 1, 92, { rootId }),
      ...write(2, 'post.liked', false, true, { rootId }, inAction),
      ...request('q', 'POST /like', 3, 90, {
        rootId,
        parentId: 'like',
        status: 500,
        error: 'HTTP 500: Disk full',
      }),
      ...write(91, 'post.liked', true, false, { rootId, afterRequest: 'q' }, inAction),
      ...idle(rootId, 100),
    ],
    'like',
  )
  expect(text).toMatch(
    /Action · Rolled back[^]*Why rolled back[^]*\*\*500\*\*[^]*Disk full[^]*on screen for \*\*89 ms/,
  )
  expect(text).toContain('- `POST /like` · Failed · 87 ms')
  expect(text).not.toContain('Committed')
})

test('a reply that waited for a busy page blames the script, also in the action that sent it', () => {
  const events = [
    ...longFrame(1, 600, 'crunch'),
    ...action('a', 'load', 0, 602, {}),
    ...request('q', 'GET /q', 0, 601, { parentId: 'a', steps: span('DISPATCH', 70, 601) }),
  ]
  for (const id of ['q', 'a'])
    expect(explain(events, id)).toMatch(
      /\*\*531 ms\*\* \(88.\d%\) was spent held up by the main thread.*crunch \(src\/App.vue:40\)/,
    )
})

test('of an action with very many requests, the time with any of them out is one wait', () => {
  const many = Array.from({ length: 600 }, (_, n) =>
    request(`q${n}`, `GET /q/${n}`, n, n + 2, { parentId: 'a' }),
  )
  expect(explain([...action('a', 'load', 0, 700, {}), ...many.flat()], 'a')).toMatch(
    /\*\*601 ms\*\* \(.*\) was spent waiting for a response/,
  )
})

test('a delay that provoking added is called that', () => {
  const events = request('q', 'GET /q', 0, 1005, { steps: heldBack(5, 1000) })
  expect(explain(events, 'q')).toContain('**1,000 ms** (99.5%) was spent held back by provoking')
})

test('a mutation that is paused says so, in flight and on its page', () => {
  const events = [
    ...action('m', 'addTodo', 0, null, {}, 'mutation', [5, 'paused', { reason: 'offline' }]),
    ...click(rootId, 2005),
  ]
  expect(inFlightOf(dataOf(events), {}).rows).toMatchObject([
    { held: { by: 'pause', reason: 'offline' }, stage: null },
  ])
  expect(explain(events, 'm')).toContain('For **2,000 ms** it has been paused, offline.')
})

test('a request that a reload cut off has one length on every screen', () => {
  const data = dataOf([...request('q', 'GET /q', 0, null), ...click(rootId, 4000), ...click('next', 9000)], {
    marks: [{ kind: 'reload', time: 5000 }],
  })
  const { diagnosis, requests } = instructionDetail(data, { id: 'q' })
  expect([diagnosis.instruction.end, requests[0].end, inFlightOf(data, {}).rows[0].age]).toEqual([
    4000, 4000, 4000,
  ])
  expect(requests[0].outcome).not.toBe('leak')
})

test('the overview and getStats both leave out an instruction with no start', () => {
  const data = dataOf([...searchRace(), ...instruction('cut', 'save', [5, 'committed'])])
  expect(overviewOf(data, {}).totals).toMatchObject({
    instructions: statsOf(data).totalInstructions,
    partial: 1,
  })
})

test('only a recording with a scheduler has a pipeline', () => {
  expect(traitsOf(dataOf(searchRace()))).toMatchObject({ pipeline: false, kinds: ['request'], roots: true })
  expect(traitsOf(dataOf([...searchRace(), ...running('a', 'save', 'task:1', 0, 9)])).pipeline).toBe(true)
})

test('messages take an ordinary app’s noun, and keep their placeholders', () => {
  const messages = {
    en: 'An instruction, {instructions} instructions',
    zh: { one: '这条指令' },
    status: 'Committed',
  }
  expect(withNoun(messages, 'request')).toEqual({
    en: 'A request, {instructions} requests',
    zh: { one: '这个请求' },
    status: 'Succeeded',
  })
  expect(withNoun(messages, 'operation').en).toBe('An operation, {instructions} operations')
})
