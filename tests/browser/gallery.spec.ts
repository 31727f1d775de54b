import { expect } from '@playwright/test'
import { CASES, LIBRARIES, PAGES, pageOf } from '../../examples/gallery/cases.js'
import { expectVerdict, findingsOn, test, textAt } from './support/gallery'

const find = async (page, query) =>
  (await page.evaluate((text) => window.frontcpu.logger.queryInstructions(text), query)).rows.toSorted(
    (a, b) => a.start - b.start,
  )
const payloads = async (page, type) =>
  (await page.evaluate((name) => window.frontcpu.logger.getEventsByType(name), type)).map(
    ({ payload }) => payload,
  )
const outcomes = async (page, query) =>
  (await find(page, query)).map((row) => `${row.instructionType} ${row.status}`)

/** What some pages must show besides their findings. */
const ALSO = {
  async '/vue/search/bug'(page) {
    await expect(page.locator('#source .blamed', { hasText: 'results.value =' })).toBeVisible()
    await page.reload()
    await expect(page.locator('#found')).toContainText('stale-write vue/search.bug.vue:9')
  },
  async '/vue/note/bug'(page) {
    expect(await findingsOn(page)).toMatchObject([{ severity: 'warning', inferred: true }])
  },
  async '/vue/chat/bug'(page) {
    const roots = new Map((await payloads(page, 'root.started')).map((root) => [root.rootId, root.rootKind]))
    const writes = (await payloads(page, 'state.write')).filter(({ place }) => place.startsWith('lines'))
    expect(writes.map(({ rootId }) => roots.get(rootId))).toEqual(['message', 'interaction'])
    expect(await find(page, 'kind:message')).toHaveLength(1)
  },
  async '/pinia/people/fixed'(page) {
    const request = (await find(page, 'kind:request')).at(-1)
    const [created] = await page.evaluate(
      (id) => window.frontcpu.logger.getInstructionTrace(id),
      request.instructionId,
    )
    expect(textAt(created.callSource)).toContain('axios.get')
    const actions = await find(page, 'kind:action')
    expect(actions.map(({ instructionId }) => instructionId)).toContain(created.payload.parentId)
    expect((await payloads(page, 'state.write')).map(({ place }) => place)).toContain('people.person')
  },
  async '/pinia/like/sound'(page) {
    const [row, ...others] = await find(page, 'rolledback:true')
    expect([row.instructionType, others]).toEqual(['post.like', []])
    await page.goto(`/__cpu/#/?instruction=${row.instructionId}`)
    const pane = page.getByRole('complementary').first()
    await expect(pane).toContainText('Rolled back')
    await expect(pane).toContainText('The likes database is full')
  },
  async '/tanstack/offline/sound'(page) {
    expect(await payloads(page, 'instruction.paused')).toMatchObject([{ reason: 'offline' }])
  },
  async '/colada/todos/fixed'(page) {
    expect((await outcomes(page, '')).filter((text) => text.includes('_pc_'))).toEqual([])
    expect(await find(page, 'kind:mutation')).toHaveLength(1)
  },
  async '/dom/graphql/sound'(page) {
    const expected = [/Books committed/, /Authors committed/, /Reviews failed/]
    expect(await outcomes(page, '')).toEqual(expected.map((text) => expect.stringMatching(text)))
  },
  async '/dom/download/sound'(page) {
    const rows = await find(page, 'status:failed')
    expect(rows.map(({ duration }) => duration > 1900)).toEqual([true, true])
  },
}

async function checkPage(page, galleryPage) {
  await expectVerdict(page, galleryPage)
  await ALSO[galleryPage.path]?.(page)
}

/** Watching every page takes too long for the quick tests, which leave out most of those written for hunting. */
const isSlow = (entry) => Boolean(entry.proves) && !entry.isRace

for (const [library, { label }] of Object.entries(LIBRARIES)) {
  test(`${label}: each bug is named at its line, and no fixed or sound page is blamed`, ({ visitAll }) =>
    visitAll(
      PAGES.filter(({ entry }) => entry.library === library && !isSlow(entry)),
      checkPage,
    ))
}

test(
  'the subtler bugs are named at their lines, and their twins are not blamed',
  { tag: '@slow' },
  ({ visitAll }) =>
    visitAll(
      PAGES.filter(({ entry }) => isSlow(entry)),
      checkPage,
    ),
)

test(
  'a waterfall and an n-plus-one state the time that their fixed twins save',
  { tag: '@slow' },
  async ({ visitAll }) => {
    const entries = CASES.filter(({ kind }) => kind === 'waterfall' || kind === 'n-plus-one')
    expect(entries).toHaveLength(3)
    for (const entry of entries) {
      // A loaded machine stretches one run by chance, but not every run.
      await expect(async () => {
        const runs = {}
        await visitAll([pageOf(entry, 'bug'), pageOf(entry, 'fixed')], async (page, { variant }) => {
          const rows = await find(page, 'kind:request')
          const took = Math.max(...rows.map(({ start, duration }) => start + duration)) - rows[0].start
          runs[variant] = { took, cost: (await findingsOn(page))[0]?.cost }
        })
        const saved = runs.bug.took - runs.fixed.took
        expect(Math.abs(runs.bug.cost - saved), `${entry.id} ${JSON.stringify(runs)}`).toBeLessThan(
          50 + saved * 0.15,
        )
      }).toPass({ timeout: 35_000 })
    }
  },
)

const pagesOf = (variant, fits = () => true) =>
  PAGES.filter((page) => page.variant === variant && fits(page.entry))
const isRace = (entry) => entry.isRace

test('on an instant server, reorder brings out every race', ({ visitAll }) =>
  visitAll(pagesOf('bug', isRace), expectVerdict, { provoke: { mode: 'reorder' } }))

/** Which toast comes last is up to the delays. */
const withEitherToast = (page) =>
  page.entry.name === 'toasts' ? { ...page, entry: { ...page.entry, right: /Saved (Alpha|Beta)/ } } : page

for (const mode of ['reorder', 'slow']) {
  test(
    `under ${mode}, every fixed and sound page stays right and silent`,
    { tag: '@slow' },
    ({ visitAll }) => {
      test.slow()
      return visitAll([...pagesOf('fixed'), ...pagesOf('sound').map(withEitherToast)], expectVerdict, {
        provoke: { mode, seed: 1 },
      })
    },
  )
}
