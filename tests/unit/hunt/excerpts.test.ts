import { expect, test } from 'vitest'
import { excerptsOf } from '../../../src/hunt/report/excerpts'

const inWords = (lines) => lines.map(({ text, differs }) => (differs ? `[${text}]` : text))

test('both screens are cut to the same part, and a repeated line is marked only where it is new', () => {
  const top = Array.from({ length: 30 }, (_, index) => `- link "${index}":\n  - img`).join('\n')
  const patient = `${top}\n- text: Pear\n- button "More"`
  const hurried = `${top}\n- text: Pear\n- img\n- text: Pear\n- button "More"`
  const above = ['…', 'link "26"', 'link "27"', 'link "28"', 'link "29"', 'text: Pear']
  expect(
    excerptsOf([patient, hurried], [[], ['img', 'text: Pear', 'sent: POST /pears']]).map(inWords),
  ).toEqual([
    [...above, 'button "More"'],
    [...above, '[text: Pear]', 'button "More"', '[sent: POST /pears]'],
  ])
})

test('a difference that has no words is still shown', () => {
  const [, hurried] = excerptsOf(['- main', '- main:\n  - progressbar'], [[], ['progressbar']])
  expect(inWords(hurried)).toEqual(['main', '[  progressbar]'])
})
