/**
 * What findings say. `{first}` is the instruction at fault, and `{second}` the first that it harmed. The dashboard
 * takes these as its messages, so braces are for placeholders alone, and `@`, `|` and `$` must stay out.
 */
export default {
  kind: {
    race: 'Race',
    'false-success': 'False success',
    'unhandled-failure': 'Unhandled failure',
    'dropped-input': 'Dropped input',
    'stale-write': 'Stale write',
    'clobbered-update': 'Clobbered update',
    'late-success': 'Late success',
    'duplicate-execution': 'Duplicate execution',
    'unsafe-retry': 'Unsafe retry',
    stuck: 'Stuck',
    convoy: 'Convoy',
    'double-submit': 'Double submit',
    'left-pending': 'Left pending',
    'request-storm': 'Request storm',
    'rollback-storm': 'Rollback storm',
    stall: 'Stall',
    'slow-interaction': 'Slow interaction',
    'n-plus-one': 'N+1 requests',
    waterfall: 'Waterfall',
    'duplicate-request': 'Duplicate request',
  },
  meaning: {
    race: 'A hurried user did not end where a patient one does.',
    'false-success': 'A write failed, and the page ended as it does on success.',
    'unhandled-failure': 'A failed request left an error, an empty page or a busy control.',
    'dropped-input': 'A control that looked usable ignored the user while the app was busy.',
    'stale-write': 'Older work came late, and undid a newer change.',
    'clobbered-update': 'A rollback erased a later update.',
    'late-success': 'It timed out and rolled back, but the server applied it.',
    'duplicate-execution': 'One instruction ran or ended twice.',
    'unsafe-retry': 'A request that is not idempotent was sent again.',
    stuck: 'In flight far longer than usual, or a request that never ended.',
    convoy: 'Many waited for one slow holder, or for a free slot.',
    'double-submit': 'The same change was sent again while the first was in flight.',
    'left-pending': 'A busy flag stayed set after its request failed.',
    'request-storm': 'Polls pile up, retries have no backoff, or an effect loops.',
    'rollback-storm': 'Many of one type’s optimistic updates roll back.',
    stall: 'It ended, but took far longer than usual.',
    'slow-interaction':
      'Script held the page for over 200 ms on three uses of a control, or for over 1 s once.',
    'n-plus-one': 'One cause sent ten or more reads that differ only in an id.',
    waterfall: 'Reads that do not need each other went out in turn.',
    'duplicate-request': 'The same read was in flight twice.',
  },
  missing: {
    events: 'Nothing was recorded.',
    lostEvents: 'Some events were lost, and a fault may be among them.',
    resources: 'No instruction here names its resources.',
    someResources: 'With no resources here, only superseded updates and snapshots with one id are compared.',
    optimistic: 'There are no optimistic updates here.',
    server: 'There are no responses or server pushes here.',
    requests: 'There are no requests here.',
    orderedRequests: 'A pipeline’s requests are not compared with each other. Its instructions are.',
    retries: 'A HAR does not tell a retry from a new request.',
    waits: 'No locks or waits for them are recorded here.',
    lifecycle: 'A HAR holds requests, not the actions behind them.',
    writes: 'Writes to state are not recorded here. The Vite plugin records them.',
    onlySaves: 'Writes to state are not recorded here, so only overlapping saves are compared.',
    causes: 'Nothing here tells what caused a request. The Vite plugin records that.',
    guessedCauses: 'The app’s code was not transformed, so causes are guessed and some writes are not seen.',
    unhooked: 'A library of this app could not be hooked, so its writes are not seen.',
    undecided: 'A conflict is undecided, and only a replay can settle it.',
    uncaught: 'Uncaught errors are not recorded here. The Vite plugin records them.',
    skippedWrites: 'Some very frequent writes were left out.',
    bodies: 'The requests’ bodies are not recorded here, or cannot be read.',
    timing: 'Interactions are not timed here. That needs the Vite plugin, and a browser with Event Timing.',
  },
  sentence: {
    proved: '{summary}',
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
    slotQueue:
      '{waiters} instructions queued for a free slot, {total} in all. The longest wait was {longest}, of {first}.',
    convoy: '{first} held {resource} for {held} and made {waiters} instructions wait {total} in all.',
    longConvoy:
      '{first} held {resource} for {held} and made over {waiters} instructions wait over {total} in all.',
    staleReply:
      'The reply to {older} overwrote {resource} {late} after the reply to the newer {newer} had set it.',
    staleOverOptimistic:
      'The reply to {older}, which set out earlier, overwrote the update of {resource} that {newer} was saving.',
    staleOverEdit: 'The reply to {older} overwrote {resource} {late} after {second} had changed it.',
    staleFailure: 'When {older} failed, its code overwrote {resource} {late} after {second} had changed it.',
    staleTimeout: 'A timeout that {first} had set overwrote {resource} {late} after {second} had changed it.',
    staleAddition:
      'The reply to {older} was added to {resource} {late} after {second} had replaced its contents.',
    lostUpdate:
      'After {first}, {resource} was set from a value read before the wait, which lost the change that {second} had made {late} before.',
    staleSave:
      'Two overlapping {request} gave {field} different values. The older ended {late} after the newer, so the server may have kept it.',
    staleWholeSave:
      'Two overlapping {request} had different bodies. The older ended {late} after the newer, so the server may have kept it.',
    clobberedPlace:
      'When {request} failed, its rollback put an old value back in {resource}, and erased a change made {late} before.',
    submittedTwice:
      '{request} was sent {times} times with the same body, the second {gap} after the first and before its reply.',
    refreshedTwice:
      '{times} overlapping {request} spent the same token. A server that rotates tokens accepts only one.',
    resentRequest: '{request} was sent {times} times, although the server may have applied the first.',
    unhandledFailure: '{request} failed, and nothing caught the error: “{error}”.',
    leftPending: '{resource} was set before {request}, and is still set after that request failed.',
    deadlock:
      '{first} has been in its commit for {age}, while {second}, dispatched during it, waits for {resource}. If the commit awaits it, neither can end.',
    pollsPileUp: '{request} is sent faster than it is answered: {peak} were in flight at once.',
    stormWithWaiters:
      '{peak} of {request} were in flight at once and took every connection, so {waiter} waited {wait} for one.',
    retriesWithoutBackoff: '{request} failed and was tried {times} times in {span}, with no backoff.',
    effectLoop: 'An effect sent {request} {times} times in {span}: what it writes makes it run again.',
    requestLoop: '{request} was sent {times} times in {span}, each as soon as the last was answered.',
    rollbackStorm: '{count} of {total} optimistic updates by {type} rolled back, most often for “{error}”.',
    stalled: '{first} took {took}. Its type usually takes {usual}.',
    stalledInPage:
      '{first} took {took}, of which its reply waited {phaseTime} for the main thread. Its type usually takes {usual}.',
    stalledOnStale:
      '{first} took {took}, of which {phaseTime} waiting for its first byte on a stale connection. Its type usually takes {usual}.',
    stalledIn: '{first} took {took}, of which {phaseTime} in {phase}. Its type usually takes {usual}.',
    slowScript: '{first} took {toPaint} to show. The longest script was {script}, at {scriptTime}.',
    slowHandler: '{first} took {toPaint} to show, of which its handlers ran for {handlerTime}.',
    nPlusOne:
      '{request} was sent for {times} ids, which took {span}. One request for all would save about {lost}.',
    waterfall:
      '{times} reads went out in turn, though none used an earlier reply: {requests}. Sent together, they would save {lost} of {span}.',
    readTwice: '{request} was in flight {times} times at once.',
  },
  remedy: {
    provedRace:
      'When the reply comes, check that it is still for what the user is looking at, and build on the state as it is then. Or abort the request when the user moves on.',
    provedEarly:
      'Take what the timeout needs when it is set, and not when it fires. Or run or cancel it when the user moves on.',
    falseSuccess:
      'Check `response.ok` before you show success, since `fetch` does not reject on a 500. On a failure, say so and undo the change.',
    unhandledFailure: 'Catch the failure and say so on the page, and clear any busy state in `finally`.',
    droppedInput:
      'Keep a busy flag for each item, or queue the input. If it must be ignored, disable the control meanwhile.',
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
    slotQueue:
      'Send such a burst as one request, or give what the user waits for a higher priority. Raise `maxConcurrency` if the server can take it: What if tells how much that would save.',
    convoy:
      'Make the holder quicker, or narrow its resources so that the others need not wait. If they only read, schedule the resource as `read-write`.',
    longConvoy:
      'Make the holder quicker or give it a timeout, and dispatch less often while the resource is busy.',
    staleReply:
      'Abort the earlier request with an `AbortController` when a new one starts. Or number the requests, and drop a reply whose number is not the latest.',
    staleReplyInVue:
      'Abort the earlier request: in a watcher, call `controller.abort()` from `onWatcherCleanup`. In an action or a handler, check after the `await` that this is still the latest call before you write.',
    staleReplyInReact:
      'Return a cleanup from the effect that aborts the request or sets an `ignore` flag. In a handler, keep the latest request’s number in a `useRef`, and drop other replies.',
    staleReplyInTanstack:
      'Put all that the request depends on into the `queryKey`, so that each reply has a cache entry of its own, and let the query write it instead of `setQueryData`.',
    staleReplyInColada:
      'Put all that the request depends on into the query’s `key`, so that each reply has a cache entry of its own, and let the query write it instead of `setQueryData`.',
    staleOverOptimistic:
      'Abort the reads in flight before you update the screen, or drop a reply that set out before the latest edit. Load again once the save has ended.',
    staleOverOptimisticInTanstack:
      'In `onMutate`, `await queryClient.cancelQueries` for this key before `setQueryData`, and invalidate it in `onSettled`.',
    staleOverOptimisticInColada:
      'In `onMutate`, call `queryCache.cancelQueries` for this key along with `setQueryData`, and invalidate it in `onSettled`.',
    staleOverEdit:
      'Count the changes, and drop a reply if there has been one since its request set out. Or abort the request when the change is made.',
    staleOverEditInTanstack:
      'Call `queryClient.cancelQueries` for this key before `setQueryData`, or invalidate the query instead of writing to it. Give mutations of one record the same `scope`.',
    staleOverEditInColada:
      'Call `queryCache.cancelQueries` for this key along with `setQueryData`, or invalidate the query instead of writing to it.',
    staleFailure:
      'Guard the failure’s path as you do the success’s: in `catch` and `finally`, write only if this is still the latest request.',
    staleTimeout:
      'Keep the timeout’s id, and call `clearTimeout` whenever the user changes what it would write.',
    staleAddition:
      'Abort the request when the user moves on. Or note what it was for before the `await`, and add its result only if that is still on screen.',
    lostUpdate: 'Read the value after the `await`, in the statement that writes it.',
    lostUpdateInReact:
      'Pass the setter a function, as in `setItems((items) => [...items, item])`, so that it builds on the latest value.',
    staleSave:
      'Send one save at a time, and let the next carry the latest value. Or send a version, as with `If-Match`, so that the server refuses the older.',
    staleSaveInTanstack:
      'Give these mutations the same `scope`, so that they run one at a time. Or send a version, as with `If-Match`, so that the server refuses the older.',
    clobberedPlace:
      'Take back only this change, and only if the place still holds the value that it wrote. Or keep the last value that the server accepted, and show that once nothing is pending.',
    clobberedPlaceInReact:
      'Roll back with a functional update that undoes only this change, instead of setting the state that the handler saw when it began.',
    clobberedPlaceInTanstack:
      'In `onError`, pass `setQueryData` a function that undoes only this mutation’s change, instead of the whole snapshot. Or give the mutations the same `scope`.',
    clobberedPlaceInColada:
      'In `onError`, restore the snapshot only if `getQueryData` still gives what this mutation wrote. Otherwise undo only its own change.',
    submittedTwice:
      'Return early, and disable the button, while the request is in flight. Send an `Idempotency-Key` too, so that the server applies it once.',
    submittedTwiceInVue:
      'Keep a `ref` that is true while the request is in flight: return early on it, and bind `:disabled` to it. Send an `Idempotency-Key` too.',
    submittedTwiceInReact:
      'Keep an `isSubmitting` state, or take `isPending` from `useActionState`, and disable the button on it. Send an `Idempotency-Key` too.',
    submittedTwiceInTanstack:
      'Disable the button while the mutation’s `isPending` is true. Send an `Idempotency-Key` too.',
    submittedTwiceInColada:
      'Disable the button while the mutation’s `isLoading` is true. Send an `Idempotency-Key` too.',
    refreshedTwice:
      'Keep the refresh’s promise in a variable, let every request that gets a 401 await that one, and clear it in `finally`.',
    resentInTanstack:
      'Leave this mutation’s `retry` at 0, or send an `Idempotency-Key` header that the server uses to apply the request once.',
    leftPending: 'Clear the flag in `finally`, so that a failure clears it too.',
    leftPendingInReact:
      'Clear the flag in `finally`, or in the reducer’s case for a failure. The `isPending` of `useTransition` clears itself.',
    deadlock:
      'Do not `await` in `commit` an instruction that needs the same resource. Dispatch it without waiting, or after the first has ended.',
    stuckRequest:
      'Give the request a timeout, as with `signal: AbortSignal.timeout(10_000)`, and show the failure.',
    pollsPileUp:
      'Start the next poll with `setTimeout` once the last has ended, instead of with `setInterval`. Ask for many things in one request.',
    pollsPileUpInTanstack:
      'Poll with `refetchInterval`, which waits for the fetch in flight, instead of calling `refetch` from a timer.',
    retriesWithoutBackoff:
      'Wait before each retry, twice as long each time and with some jitter, and give up after a few.',
    retriesWithoutBackoffInTanstack:
      'Remove `retryDelay`, whose default doubles the wait each time, and keep `retry` to a few.',
    effectLoop: 'Keep what the effect writes out of what it depends on.',
    effectLoopInReact:
      'Look in the effect’s dependencies for state that it sets, or for an object or a function that each render makes anew. Depend on plain values, or use `useMemo`.',
    effectLoopInVue:
      'Use `watch` with the few sources that matter, instead of `watchEffect` or a deep watch that also sees what the reply writes.',
    requestLoop:
      'Pause between polls. If this is not meant to be a poll, look for code that the reply’s own write sets off again.',
    rollbackStorm:
      'Find out why the server refuses, and check that on the page first. Until then, wait for the reply instead of updating the screen at once.',
    stalled:
      'Compare its input with that of a quick one. If they are alike, give it a timeout near its usual time, and retry on a new connection.',
    stalledOnStale:
      'The connection had died silently. Give up on a first byte sooner and retry on a new one, and have idle connections closed before a proxy or router drops them.',
    stalledInQueue:
      'It waited for a connection. Send fewer requests to this host at once, or serve it over HTTP/2.',
    stalledInBody: 'Its body came slowly. Ask for less at a time, and let the timeout cover the body too.',
    stalledInPage:
      'The reply had come, but the main thread was busy. Split the long script, or move it to a worker.',
    slowHandler:
      'Show a response first, and do the rest after the paint: split it with `await scheduler.yield()`, move it to a worker, or render fewer rows.',
    slowBeforeHandler:
      'The input waited for a script that was already running. Split that one with `await scheduler.yield()`, or move it to a worker.',
    nPlusOne: 'Ask for all the ids in one request, or have the list’s reply include what each row needs.',
    nPlusOneInTanstack:
      'Load all the ids with one query in the list’s component, or batch the rows’ calls inside `queryFn`.',
    nPlusOneInColada:
      'Load all the ids with one query in the list’s component, or batch the rows’ calls inside `query`.',
    waterfall:
      'Start the requests together, and await them with `Promise.all`. If nested components send them, start them in the parent or the route.',
    waterfallInTanstack:
      'Run the queries side by side with `useQueries`, or start the later ones early with `prefetchQuery`.',
    readTwice: 'Keep the promise of the request in flight, and give it to the second caller.',
    readTwiceInVue:
      'Load it once, in a store or a shared composable that keeps the promise in flight, and read it from there.',
    readTwiceInReact:
      'Load it once, in a parent or a context, and pass it down. A query library also shares the request.',
    readTwiceInTanstack: 'Give both queries the same `queryKey`, so that they share one request.',
    readTwiceInColada: 'Give both queries the same `key`, so that they share one request.',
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
    gotSlot: '{name} gets a slot at last',
    queued: '{name} is the first to wait',
    released: '{name} lets go',
    overdue: '{name} has usually ended by now',
    stalled: '{name} enters {phase}, the network phase that it is still in',
    unfinished: '{name} has still not ended',
    attempted: '{name} begins an attempt that never ends',
    began: '{name} begins',
    endedAtLast: '{name} ends at last',
    olderSent: '{older} sets out',
    newerSent: '{newer} sets out',
    newerWritten: 'The reply to {newer} sets {resource}',
    olderWritten: 'The reply to {older} overwrites {resource}',
    olderAdded: 'The reply to {older} is added to {resource}',
    failureWrote: '{older} fails, and its code overwrites {resource}',
    timeoutWrote: 'Its timeout overwrites {resource}',
    changed: '{name} changes {resource}',
    requestFailed: '{request} fails',
    restored: 'The rollback puts the old value back in {resource}',
    rolledBack: '{name} rolls back',
    setOut: '{name} sets out',
    setOutAgain: '{name} sets out with the same content',
    sentNewer: '{name} sets out with a newer value',
    saved: '{name} is saved',
    savedLast: '{name} is saved last, with the older value',
    firstAborted: '{name} is aborted, though the server may have it',
    firstAnswered: '{name} is answered',
    lastAnswered: 'The last reply arrives',
    uncaught: 'The error reaches the browser uncaught',
    flagSet: '{name} sets {resource}',
    flagLeft: 'Nothing is left to run, and {resource} is still set',
    piledUp: '{name} sets out with several still unanswered',
    sentYetAgain: '{name} sets out yet again',
    sentLast: 'The last of {times} sets out',
    sentInTurn: '{name} sets out only now',
    waitedForConnection: '{name} begins to wait for a connection',
    committing: '{name} begins its commit',
    input: 'The user acts: {name}',
    handlerBegan: 'Its handlers begin',
    handlerEnded: 'Its handlers end',
    painted: 'The page paints',
  },
}
