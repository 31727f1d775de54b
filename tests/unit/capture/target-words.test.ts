// @vitest-environment happy-dom
import { expect, test } from 'vitest'
import { targetInWords } from '../../../src/capture/causes/target-words'

test.each([
  ['<a><span>Inbox</span><span>12</span></a>', 'link Inbox 12'],
  ['<button><div>Ada</div>admin</button>', 'button Ada admin'],
  ['<button>Save <span>draft</span></button>', 'button Save draft'],
  ['<li role="option"><mark>Pe</mark>ar</li>', 'option Pear'],
  ['<button>3<!-- -->0 more</button>', 'button 30 more'],
])('%s is called "%s"', (markup, words) => {
  document.body.innerHTML = markup
  expect(targetInWords(document.body.firstElementChild)).toBe(words)
})
