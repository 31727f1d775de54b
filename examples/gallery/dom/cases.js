export default {
  forecast: {
    title: 'A race in a classic script',
    kind: 'stale-write',
    proves: 'race',
    story: 'Two XMLHttpRequests write to one element, and the older one does so last.',
    fix: 'A new request aborts the one before it.',
    tryIt: 'Choose Lima, then Oslo at once.',
    faultyLine: 'forecast.innerHTML',
    isRace: true,
    isClassic: true,
    play: (user) =>
      user.quickly(
        () => user.click('Lima'),
        () => user.click('Oslo'),
      ),
    wrong: 'Lima: 24',
    right: 'Oslo: 3',
  },
  job: {
    title: 'Polls pile up',
    kind: 'request-storm',
    story:
      'An interval polls faster than the server answers. The polls take every connection, and a save of 10 ms waits behind them.',
    fix: 'The next poll waits for the last one.',
    tryIt: 'Watch the job, and a second later save your work.',
    faultyLine: "fetch('/api/job'",
    async play(user) {
      await user.quickly(
        () => user.click('Watch the job'),
        () => user.wait(1200),
        () => user.click('Save my work'),
      )
    },
    right: 'Saved',
  },
  street: {
    title: 'One search in many is very slow',
    kind: 'stall',
    story: 'An empty box is sent as a search too, and the server goes through every street.',
    fix: 'An empty box sends nothing.',
    tryIt: 'Type “Harbour Street”, then select it all and delete it.',
    faultyLine: 'await fetch',
    async play(user) {
      await user.type('Street', 'Harbour Street')
      await user.waitForReplies()
      await user.fill('Street', '')
    },
    wrong: '90000 streets',
    right: 'Type a name',
  },
  labels: {
    title: 'A request never ends',
    kind: 'stuck',
    story: 'The printer jams on the last label, and the page waits for it for ever.',
    fix: 'Each request has a timeout.',
    tryIt: 'Print the labels, and wait two seconds.',
    faultyLine: 'await fetch',
    hangs: true,
    play: (user) => user.click('Print 12 labels'),
    wrong: 'Label 12 of 12',
    right: /does not answer|Done/,
  },
  mailing: {
    title: 'A click freezes the page',
    kind: 'slow-interaction',
    story:
      'The handler searches the whole list for each address. Its request is answered in 70 ms, and only looks slow.',
    fix: 'A `Set` finds the duplicates in one pass.',
    tryIt: 'Clean the list three times.',
    faultyLine: 'addresses.filter',
    async play(user) {
      for (let use = 0; use < 3; use++) {
        await user.click('Clean the list')
        await user.waitForReplies()
      }
    },
    right: '12000 readers',
  },
  graphql: {
    title: 'Three operations on one URL',
    story:
      'Three POSTs overlap, but they are different reads. One fails inside a 200, and is recorded as failed.',
    tryIt: 'Load the shelf.',
    play: (user) => user.click('Load the shelf'),
    right: 'reviews are unavailable',
  },
  download: {
    title: 'A body that breaks',
    story:
      'The reply starts with a 200, and breaks after two seconds. The page copes, and the request is recorded as failed.',
    tryIt: 'Press both buttons.',
    async play(user) {
      await user.click('Read as a stream')
      await user.click('Read a clone')
    },
    right: /The stream broke\s*The clone broke/,
  },
  birds: {
    title: 'The last search is never sent',
    proves: 'race',
    story: 'A search is skipped while another is loading, and nothing sends it afterwards.',
    fix: 'When a search ends, it looks whether the text has changed.',
    tryIt: 'Type “wren” quickly.',
    faultyLine: /isLoading|await api/,
    play: (user) =>
      user.quickly(
        () => user.fill('Bird', 'w'),
        () => user.fill('Bird', 'wren'),
      ),
    wrong: '3 found',
    right: '1 found',
  },
  invoice: {
    title: 'A failed payment says “Paid”',
    proves: 'false-success',
    story: '`fetch` does not throw on a 500, so the `catch` never sees it.',
    fix: 'The reply’s status is checked.',
    tryIt: 'Pay. This server accepts it, so only a hunt shows what a 500 does.',
    faultyLine: 'await fetch',
    play: (user) => user.click('Pay the invoice'),
    right: 'Paid',
  },
  files: {
    title: 'A failed delete says nothing',
    proves: 'unhandled-failure',
    story: 'Nothing catches a failure, so it ends as an unhandled rejection.',
    fix: 'A failure is caught and shown.',
    tryIt: 'Delete the draft. This server accepts it, so only a hunt shows what a 500 does.',
    faultyLine: 'await api',
    play: (user) => user.click('Delete the draft'),
    right: /^\s*Delete the contract\s*$/,
  },
  ticket: {
    title: 'A clock and a random id',
    story: 'No two runs of this page look alike, or send the same request. The newest choice always wins.',
    tryIt: 'Queue at the Post, then at the Bank at once.',
    play: (user) =>
      user.quickly(
        () => user.click('Post'),
        () => user.click('Bank'),
      ),
    right: '2 ahead at the Bank',
  },
}
