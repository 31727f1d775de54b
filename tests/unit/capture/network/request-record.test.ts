import fc from 'fast-check'
import { expect, test } from 'vitest'
import { expandRequest } from '../../../../src/capture/network/expand-request'
import { eventCountOf } from '../../../../src/capture/network/request-record'

// Around each threshold: a notable wait, a slow instruction and a slow response.
const time = fc.constantFrom(0, 0.5, 19, 20, 21, 40, 499, 500, 501, 999, 1000, 1001, 1500, 3000)
const times = (count) => fc.array(time, { minLength: count, maxLength: count })
const some = (fields, requiredKeys = []) => fc.record(fields, { requiredKeys })

const steps = some({
  sent: fc.constant({ method: 'GET', url: 'http://app.test/a', headers: {}, caused: {}, traits: {} }),
  answered: fc.record({ seenAt: time, at: time, status: fc.constantFrom(0, 200, 500) }),
  readAt: time,
  ended: some(
    {
      at: time,
      readUntil: time,
      delay: time,
      httpError: fc.constant('HTTP 500'),
      failure: fc.record({ reasonClass: fc.constantFrom('cancelled', 'network', 'timeout') }),
    },
    ['at'],
  ),
  timing: some(
    { seenAt: time, responseEnd: time, bodyWait: times(2), early: times(3), connection: times(5) },
    ['seenAt', 'responseEnd'],
  ),
})

test('the page counts exactly the events that the worker will make of a request', () => {
  fc.assert(
    fc.property(steps, time, fc.constantFrom('request-1', 'action-1'), (given, sentAt, id) => {
      const owner = { id, type: 'GET /a', tags: [], correlationId: 'c-1' }
      const record = { ...given, requestId: 'request-1', owner, number: 1, timeOrigin: 0, sentAt }
      let made = 0
      expandRequest(record, { emit: () => made++ })
      expect(eventCountOf(record)).toBe(made)
    }),
    { seed: 17, numRuns: 5000 },
  )
})
