export default {
  todos: {
    title: 'A refetch undoes an optimistic update',
    kind: 'stale-write',
    story: 'A refetch that set out before the mutation lands on top of its update.',
    fix: '`onMutate` cancels the query first.',
    tryIt: 'Refresh, then finish the report at once.',
    faultyLine: /queryFn|useQuery\(/,
    isRace: true,
    loaded: 'the report',
    play: (user) =>
      user.quickly(
        () => user.click('Refresh'),
        () => user.click('Finish the report'),
      ),
    wrong: '0 done',
    right: '1 done',
  },
  seats: {
    title: 'A snapshot restores too much',
    kind: 'clobbered-update',
    story: '`onError` puts the whole list back, and with it goes a booking that succeeded meanwhile.',
    fix: '`onError` takes back its own seat only.',
    tryIt: 'Book seat 1, then seat 2 at once. Seat 1 is refused, slowly.',
    faultyLine: "setQueryData(['seats'], previous)",
    isRace: true,
    loaded: 'seat 1',
    play: (user) =>
      user.quickly(
        () => user.click('Book seat 1'),
        () => user.click('Book seat 2'),
      ),
    wrong: 'have 0 booked',
    right: 'have 1 booked',
  },
  rates: {
    title: 'Retries with no pause',
    kind: 'request-storm',
    story: 'A server in trouble is asked again at once, twelve times.',
    fix: 'There are fewer retries, and each waits twice as long as the last.',
    tryIt: 'Get the rates.',
    faultyLine: 'queryFn',
    async play(user) {
      await user.click('Get the rates')
      await user.see('Gave up')
    },
    wrong: '13 tries',
    right: '4 tries',
  },
  tip: {
    title: 'A retry charges twice',
    kind: 'unsafe-retry',
    story: 'The gateway times out after the charge was made, and the mutation sends it again.',
    fix: 'Every try carries one `Idempotency-Key`, so the server knows a repeat.',
    tryIt: 'Tip 5, once.',
    faultyLine: 'mutationFn',
    play: (user) => user.click('Tip 5'),
    wrong: '10 charged',
    right: '5 charged',
  },
  rows: {
    title: 'A query in every row',
    kind: 'n-plus-one',
    story: 'Twelve rows send twelve requests, which queue for the browser’s six connections.',
    fix: 'The list asks for all its customers at once.',
    tryIt: 'Show the orders.',
    faultyLine: 'api(`/customers/',
    play: (user) => user.click('Show orders'),
    right: 'customer 112',
  },
  feed: {
    title: 'Infinite scroll',
    story: 'Many reads differ only in a number, but each has a scroll of its own as its cause.',
    tryIt: 'Scroll the list to its end, a dozen times.',
    async play(user) {
      for (let pages = 1; pages < 12; pages++) {
        await user.see(`${pages * 10} posts`)
        await user.scrollToEnd('Feed')
      }
    },
    right: '120 posts',
  },
  offline: {
    title: 'A mutation waits offline',
    story: 'The mutation is paused rather than stuck, and the dashboard says so.',
    tryIt: 'Go offline, send a postcard, and look at the dashboard before you go online.',
    async play(user) {
      await user.click('Go offline')
      await user.click('Send a postcard')
      await user.see('Waiting for the network')
      await user.click('Go online')
    },
    right: 'Delivered',
  },
}
