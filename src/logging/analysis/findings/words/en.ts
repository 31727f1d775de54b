/**
 * What findings say. `{first}` is the instruction at fault, and `{second}` the first that it harmed. The dashboard
 * takes these as its messages, so braces are for placeholders alone, and `@`, `|` and `$` must stay out.
 */
export default {
  kind: {
    'stale-write': 'Stale write',
    'clobbered-update': 'Clobbered update',
    'late-success': 'Late success',
    'duplicate-execution': 'Duplicate execution',
    'unsafe-retry': 'Unsafe retry',
    stuck: 'Stuck',
    convoy: 'Convoy',
  },
  meaning: {
    'stale-write': 'An older result landed after a newer one.',
    'clobbered-update': 'A rollback erased a later update.',
    'late-success': 'It timed out and rolled back, but the server applied it.',
    'duplicate-execution': 'One instruction ran or ended twice.',
    'unsafe-retry': 'A request that is not idempotent was sent again.',
    stuck: 'In flight far longer than usual, or a request that never ended.',
    convoy: 'One slow holder made many wait.',
  },
  missing: {
    events: 'Nothing was recorded.',
    lostEvents: 'Some events were lost, and a fault may be among them.',
    resources: 'No instruction here names its resources.',
    someResources: 'With no resources here, only superseded updates and snapshots with one id are compared.',
    optimistic: 'There are no optimistic updates here.',
    server: 'There are no responses or server pushes here.',
    requests: 'There are no requests here.',
    retries: 'A HAR does not tell a retry from a new request.',
    waits: 'No locks or waits for them are recorded here.',
    lifecycle: 'A HAR holds requests, not the actions behind them.',
  },
  sentence: {
    staleRead:
      '{first} read {resource} before {second} changed it, but landed {late} after it and put the old value back.',
    staleResult:
      '{first} was dispatched before {second}, but its result landed on {resource} {late} after the newer one.',
    clobbered:
      'The rollback of {first} restored a snapshot taken before {second}, and erased that later update.',
    clobberedByLatest:
      '{first} was superseded, but rolled back only after {second} was applied, and erased that later update.',
    lateEcho: '{first} timed out and was rolled back, but the server applied it and pushed the change.',
    lateResponse: '{first} timed out and was rolled back, but the server answered {status} {late} later.',
    ranTwice: '{first} was dispatched once but ran {times} times.',
    ranTwiceInFrontCpu: '{first} was dispatched once, but front-cpu ran it {times} times.',
    endedTwice: '{first} ended {times} times.',
    sharedId: '{times} dispatches of {first} have the same instruction id.',
    resent: '{first} made {times} attempts at {request}, although the server may have applied the first.',
    stuckRunning: '{first} has not ended after {age}. Its type usually takes {usual}.',
    stuckWaiting: '{first} is still queued after {age}. Its type usually takes {usual}.',
    stuckAlone: '{first} has not ended after {age}, and no instruction of its type has.',
    leak: 'Attempt {attempt} of a request by {first} never completed, failed or was cancelled.',
    convoy: '{first} held {resource} for {held} and made {waiters} instructions wait {total} in all.',
    longConvoy:
      '{first} held {resource} for {held} and made over {waiters} instructions wait over {total} in all.',
  },
  remedy: {
    staleRead:
      'Schedule the resource as `read-write`, so that a write waits for earlier reads. Or let `commit` ignore a result whose version is older than the one on screen.',
    staleResult:
      'If only the newest result matters, as in a search, schedule it as `latest`. If every change must be applied, schedule it as `serial`.',
    clobbered:
      'Schedule the resource as `serial`, so that one update is pending at a time. Or let the snapshot and the rollback cover only the fields that the instruction changes.',
    clobberedByLatest:
      'front-cpu applies the winner before it rolls the loser back. Schedule optimistic instructions as `serial`, or import Pipeline from frontcpu-devtools, which rolls back first.',
    lateEcho:
      'Raise the timeout above what the server needs. Treat a timeout as an unknown outcome: reload the record before offering to try again.',
    lateResponse:
      'Raise the timeout above what the server needs, and abort the request when it fires. Then reload the record, since the screen and the server may disagree.',
    ranTwice:
      'Mark the instruction as running before its first `await`, and look for a second caller, such as a listener that was added twice.',
    ranTwiceInFrontCpu:
      'front-cpu starts an instruction again while its `validate` is awaited. Move the check into `execute` or before `dispatch`, or import Pipeline from frontcpu-devtools, which validates once.',
    endedTwice: 'Once an instruction has ended, ignore its response, its timeout and its cancellation.',
    sharedId: 'Give every dispatch an id of its own, unique across reloads and tabs.',
    resent:
      'Retry only what failed before it was sent. Or send an `Idempotency-Key` header that the server uses to apply the request once.',
    stuckRunning:
      'Give it a timeout, or a shorter one, so that it fails, rolls back and frees what it holds.',
    stuckWaiting:
      'Give whatever runs ahead of it a timeout, or raise the concurrency limit if it waits for a slot.',
    stuckAlone: 'Check that its promise settles on every path, and give it a timeout.',
    leak: 'End every attempt on every path, aborts and errors included. One that is left open may keep its connection.',
    convoy:
      'Make the holder quicker, or narrow its resources so that the others need not wait. If they only read, schedule the resource as `read-write`.',
    longConvoy:
      'Make the holder quicker or give it a timeout, and dispatch less often while the resource is busy.',
  },
  step: {
    started: '{name} is dispatched',
    landed: '{name} commits',
    overwrote: '{name} commits its older result over it',
    applied: '{name} updates the screen',
    appliedAgain: '{name} updates the screen again',
    ranAgain: '{name} starts again',
    ended: '{name} ends',
    endedAgain: '{name} ends again',
    erased: '{name} rolls back to its older snapshot',
    sent: '{name} sends the request',
    sentAgain: '{name} sends it again',
    sendFailed: 'The request of {name} fails',
    timedOut: '{name} times out and rolls back',
    echoed: 'The server pushes the change that {name} made',
    answered: 'The server confirms the change that {name} made',
    acquired: '{name} takes the resource',
    queued: '{name} is the first to wait',
    released: '{name} lets go',
    overdue: '{name} has usually ended by now',
    stalled: '{name} enters {phase}, the network phase that it is still in',
    unfinished: '{name} has still not ended',
    attempted: '{name} begins an attempt that never ends',
  },
}
