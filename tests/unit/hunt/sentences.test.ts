import { expect, test } from 'vitest'
import { Sentences } from '../../../src/hunt/report/sentences'

const harmOf = (extra, missing) =>
  new Sentences([], () => undefined, String).harm({
    kind: 'race',
    severity: 'error',
    screen: { extra: [extra], missing: [missing] },
    writes: { extra: [], missing: [] },
    errors: [],
  })

test.each([
  ['button "Join" [disabled]', 'button "Join"', '“Join” (disabled) instead of “Join”'],
  ['checkbox "Done"', 'checkbox "Done" [checked]', '“Done” instead of “Done” (checked)'],
  ['link "Join"', 'button "Join"', '“link "Join"” instead of “button "Join"”'],
  ['paragraph', 'paragraph: Saved', 'an unnamed paragraph instead of “Saved”'],
  ['textbox "Name": Ada', 'textbox "Name"', '“Ada” in “Name” instead of nothing in “Name”'],
])('a sentence tells %s from %s', (extra, missing, words) => {
  expect(harmOf(extra, missing)).toBe(`the page shows ${words}`)
})

test('long lines are quoted where they differ', () => {
  const start = `paragraph: ${'word '.repeat(30)}`
  expect(harmOf(`${start}Oslo`, `${start}Lima`)).toMatch(/“….*Oslo” instead of “….*Lima”$/)
})
