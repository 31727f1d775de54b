export default {
  search: {
    title: 'A search shows old results',
    kind: 'stale-write',
    proves: 'race',
    story: 'Every key sends a search, and whichever reply comes last is shown.',
    fix: 'The watcher aborts its request when the text changes again.',
    tryIt: 'Type “pear”. Short texts take longer, so the list ends up showing more than pears.',
    faultyLine: 'results.value =',
    isRace: true,
    play: (user) =>
      user.quickly(
        () => user.fill('Fruit', 'pe'),
        () => user.fill('Fruit', 'pear'),
      ),
    wrong: '5 found',
    right: '1 found',
  },
  note: {
    title: 'Autosave loses the last edit',
    kind: 'stale-write',
    story: 'Two saves of one note overlap, and the older one reaches the database last.',
    fix: 'One save runs at a time, and the next one takes the latest text.',
    tryIt: 'Type “milk”, wait two seconds, then ask the server.',
    faultyLine: "method: 'PUT'",
    async play(user) {
      await user.quickly(
        () => user.fill('Note', 'mil'),
        () => user.fill('Note', 'milk'),
      )
      await user.waitForReplies()
      await user.click('Ask the server')
    },
    wrong: '“mil”',
    right: '“milk”',
  },
  invite: {
    title: 'A form stays disabled',
    kind: 'left-pending',
    story: 'The busy flag is cleared after a success, but not after a failure.',
    fix: 'The flag is cleared in `finally`.',
    tryIt: 'Invite Bo, whose invitation fails.',
    faultyLine: 'sending.value = true',
    play: (user) => user.click('Invite Bo'),
    wrong: /is down\s*Sending…/,
    right: /is down\s*Ready/,
  },
  orders: {
    title: 'One request for each row',
    kind: 'n-plus-one',
    story: 'A loop awaits the customer of each order in turn.',
    fix: 'One request asks for all the customers.',
    tryIt: 'Show the orders, and count the seconds.',
    faultyLine: 'order.customer =',
    play: (user) => user.click('Show orders'),
    right: 'customer 112',
  },
  chat: {
    title: 'A message appears twice',
    story:
      'The socket’s echo beats the reply, and both add the line. No check names this, but the history of `lines` shows both writes and their causes.',
    fix: 'A line is added only if its id is new.',
    tryIt: 'Say hello once.',
    faultyLine: 'lines.value.push',
    play: (user) => user.click('Say hello'),
    wrong: '2 in the room',
    right: '1 in the room',
  },
  counter: {
    title: 'A running total',
    story: 'Replies come out of order, but each one adds to what is there.',
    tryIt: 'Give 50, then 5 at once.',
    play: (user) =>
      user.quickly(
        () => user.click('Give 50'),
        () => user.click('Give 5'),
      ),
    right: '55 given',
  },
  toasts: {
    title: 'Toasts out of order',
    story: 'The older save ends last, and its toast replaces the newer one. Both told the truth.',
    tryIt: 'Save Alpha, then Beta at once.',
    play: (user) =>
      user.quickly(
        () => user.click('Save Alpha'),
        () => user.click('Save Beta'),
      ),
    right: 'Saved Alpha',
  },
  inbox: {
    title: 'Polling beside an edit',
    story: 'A poll that began long before the click overwrites what the click wrote, with newer data.',
    tryIt: 'Mark all as read, and watch new mail arrive.',
    loaded: /\d unread/,
    async play(user) {
      await user.click('Mark all as read')
      await user.see('several times')
    },
    right: /[1-9]\d* unread/,
  },
  dialog: {
    title: 'A dialog outlasts a failure',
    story: 'A flag is set before a request that fails, and stays set. It is an open dialog, not a spinner.',
    tryIt: 'Read the terms.',
    play: (user) => user.click('Read the terms'),
    right: 'being rewritten',
  },
  regions: {
    title: 'An old failure empties the new list',
    kind: 'stale-write',
    proves: 'race',
    story: 'A late success is ignored, but a late failure still cleans up.',
    fix: 'The `catch` checks the region too.',
    tryIt: 'Choose North, whose request fails slowly, then South at once.',
    faultyLine: 'shops.value = []',
    play: (user) =>
      user.quickly(
        () => user.click('North'),
        () => user.click('South'),
      ),
    wrong: '0 shops in the South',
    right: '2 shops in the South',
  },
  catalogue: {
    title: 'An old page lands in the new list',
    kind: 'stale-write',
    proves: 'race',
    story: 'The next page is appended to whichever shelf is open when it comes.',
    fix: 'A page is appended only to the list that it continues.',
    tryIt: 'Open Poetry. Load more, and open Travel at once.',
    faultyLine: 'books.value.push',
    async play(user) {
      await user.click('Poetry')
      await user.see('Poetry 2')
      await user.quickly(
        () => user.click('Load more'),
        () => user.click('Travel'),
      )
    },
    wrong: '4 books in Travel',
    right: '2 books in Travel',
  },
  contacts: {
    title: 'A late save closes another dialog',
    kind: 'stale-write',
    proves: 'race',
    story: 'The end of a save closes the dialog, whoever it is now open for.',
    fix: 'A save closes only the dialog that it came from.',
    tryIt: 'Edit Ada and save. Cancel at once, and edit Bo.',
    faultyLine: 'editing.value = null',
    async play(user) {
      await user.click('Edit Ada')
      await user.quickly(
        () => user.click('Save'),
        () => user.clickIfShown('Cancel'),
        () => user.click('Edit Bo'),
      )
    },
    wrong: 'No contact is open',
    right: 'Phone of Bo',
  },
  notebook: {
    title: 'A debounced save goes astray',
    proves: 'race',
    story: 'The save asks which note is open when its timeout fires, and not when the text was typed.',
    fix: 'The timeout is given the note’s title along with its text.',
    tryIt: 'Type “eggs”, and open Ideas at once.',
    faultyLine: 'setTimeout',
    async play(user) {
      await user.quickly(
        async () => {
          await user.fill('Text of', 'eggs')
          if (user.isPatient) await user.see('Saved')
        },
        () => user.click('Ideas'),
      )
      await user.see('Saved')
    },
    wrong: '“eggs” in Ideas',
    right: '“eggs” in Groceries',
  },
  comments: {
    title: 'A failure leaves the page blank',
    kind: 'left-pending',
    proves: 'unhandled-failure',
    story: 'The thread is hidden while a comment is posted, and only a success brings it back.',
    fix: 'The thread comes back in `finally`, with the reason for a failure.',
    tryIt: 'Post “Lovely”. Then post an empty comment, which the server refuses.',
    faultyLine: 'posting.value = true',
    async play(user) {
      await user.fill('Comment', 'Lovely')
      await user.click('Post')
      await user.see('3 comments')
      if (!user.isPatient) await user.click('Post')
    },
    wrong: /^$/,
    right: '3 comments',
  },
  avisos: {
    title: 'Notices that go',
    story: 'Notices in Spanish come out of order, outside any live region. None of them stays.',
    tryIt: 'Save Alpha, then Beta at once.',
    play: (user) =>
      user.quickly(
        () => user.click('Guardar Alpha'),
        () => user.click('Guardar Beta'),
      ),
    right: /Sin avisos\s*Guardados: 2/,
  },
}
