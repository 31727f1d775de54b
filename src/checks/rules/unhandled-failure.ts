import { hasFailed, wasCancelled } from '../../recording/request-meaning'
import type { Fault } from '../fault'
import type { Rule } from '../rule'
import { anchorOf, labelOf, requestTypeOf } from '../traffic'

const MAX_ERROR_LENGTH = 120

/** A failed request ended in an uncaught error or rejection. */
export const unhandledFailure: Rule = {
  kind: 'unhandled-failure',
  severity: 'warning',
  lacks: ({ tracedRoots }) => (tracedRoots ? undefined : { missing: 'uncaught' }),
  inspect: ({ data }) => ({
    root: ({ uncaught }) =>
      uncaught.flatMap(({ time, afterRequest, error }): Fault[] => {
        const sent = data.app.request(afterRequest)
        if (!sent || !hasFailed(sent.request) || wasCancelled(sent.request)) return []
        const { request, row } = sent
        return [
          {
            variant: 'unhandledFailure',
            rows: [row],
            anchor: anchorOf(sent),
            type: requestTypeOf(request),
            callSource: request.callSource,
            facts: { request: labelOf(request), error: error.slice(0, MAX_ERROR_LENGTH) },
            moments: [
              { row, time: request.start, step: 'setOut' },
              { row, time: Math.min(time, request.end ?? time), step: 'requestFailed' },
              { row, time, step: 'uncaught', fault: true },
            ],
          },
        ]
      }),
  }),
}
