// The gallery's cases that are about failure, where provoking makes every request fail.
import { CASES, pageOf } from '../../examples/gallery/cases.js'
import { expectVerdict, test } from './support/gallery'

const SPINNING = /(FrontCPU|fetch)\s*\w+ing…/
const READY = /(FrontCPU|fetch)\s*Ready/

function failing(id, variant, outcomes) {
  const entry = CASES.find((candidate) => candidate.id === id)
  return pageOf({ ...entry, ...outcomes }, variant)
}
const upload = { play: (user) => user.click('Upload a photo'), wrong: SPINNING, right: READY }

for (const mode of ['fail', 'lose-reply']) {
  test(
    `under ${mode}, a flag left set is named, and the twins that handle failure stay right and silent`,
    { tag: '@slow' },
    ({ visitAll }) =>
      visitAll(
        [
          failing('vue/invite', 'bug', { wrong: SPINNING }),
          failing('vue/invite', 'fixed', { right: READY }),
          failing('react/upload', 'bug', upload),
          failing('react/upload', 'fixed', upload),
          failing('pinia/cart', 'fixed', { right: 'Socks: 2' }),
          failing('tanstack/seats', 'fixed', { right: 'have 0 booked' }),
        ],
        expectVerdict,
        { provoke: { mode } },
      ),
  )
}

test(
  'reorder lets a socket’s echo beat the reply, and three token refreshes overlap',
  { tag: '@slow' },
  ({ visitAll }) =>
    visitAll([failing('vue/chat', 'bug'), failing('pinia/session', 'bug')], expectVerdict, {
      provoke: { mode: 'reorder' },
    }),
)
