export default {
  profile: {
    title: 'An effect with no cleanup',
    kind: 'stale-write',
    proves: 'race',
    story: 'The effect loads a profile, and sets it even if another has been chosen since.',
    fix: 'The cleanup marks the old run, whose reply is then ignored.',
    tryIt: 'Choose Ada, then Bo at once.',
    faultyLine: 'setPerson(loaded)',
    isRace: true,
    loaded: 'is Cy',
    play: (user) =>
      user.quickly(
        () => user.click('Ada'),
        () => user.click('Bo'),
      ),
    wrong: 'Person 2 is Ada',
    right: 'Person 2 is Bo',
  },
  checkout: {
    title: 'A double click pays twice',
    kind: 'double-submit',
    proves: 'double-submit',
    story: 'Nothing stops a second submit while the first is in flight.',
    fix: 'The button is disabled until the payment has ended.',
    tryIt: 'Double-click the button.',
    faultyLine: 'ky.post',
    isRace: true,
    play: (user) => user.quickly(() => user.doubleClick('Pay 30')),
    wrong: 'Charged 60',
    right: 'Charged 30',
  },
  upload: {
    title: 'A reducer forgets its flag',
    kind: 'left-pending',
    story: 'The action for a failure keeps the rest of the state, `isUploading` included.',
    fix: 'A failure clears the flag too.',
    tryIt: 'Upload the photo, then the film.',
    faultyLine: /dispatch\({ type: '(started|failed)'/,
    async play(user) {
      await user.click('Upload a photo')
      await user.see('Uploaded')
      await user.click('Upload a film')
    },
    wrong: /too large\s*Uploading…/,
    right: /too large\s*Ready/,
  },
  briefing: {
    title: 'Three reads, one after another',
    kind: 'waterfall',
    story: 'Each `await` waits for a reply that the next request does not need.',
    fix: '`Promise.all` sends them together.',
    tryIt: 'Ask for the briefing.',
    faultyLine: "= await api('/",
    play: (user) => user.click('Brief me'),
    right: 'bridge',
  },
  account: {
    title: 'Two components, one read',
    kind: 'duplicate-request',
    story: 'Each component that uses the hook sends its own copy of the request.',
    fix: 'The parent loads once, and passes the result down.',
    tryIt: 'Open the account.',
    faultyLine: "api('/me')",
    play: (user) => user.click('My account'),
    right: 'free plan',
  },
  stock: {
    title: 'An effect that loops',
    kind: 'request-storm',
    story: 'The effect depends on an object that each render makes anew, and its reply causes a render.',
    fix: 'The effect depends on a string.',
    tryIt: 'Show the stock, and hide it when you have seen enough.',
    faultyLine: 'api(`/stock',
    async play(user, variant) {
      await user.click('Show stock')
      await user.see(variant === 'bug' ? 'over and over' : 'loaded 1×')
      await user.click('Hide stock')
    },
    right: 'Show stock',
  },
  strict: {
    title: 'StrictMode’s second run',
    story: 'In development React runs the effect twice, so the same read is in flight twice.',
    tryIt: 'It happened as the page loaded.',
    right: 'Welcome back',
  },
  basket: {
    title: 'Appends out of order',
    story: 'The older reply comes last, and a functional update adds it to the newer one.',
    tryIt: 'Add a piano, then a pen at once.',
    play: (user) =>
      user.quickly(
        () => user.click('Add a piano'),
        () => user.click('Add a pen'),
      ),
    right: '2 in the basket',
  },
  parcel: {
    title: 'Reads that need each other',
    story: 'Three reads go in turn, because each reply holds the id for the next.',
    tryIt: 'Ask where the order is.',
    play: (user) => user.click('Where is my order?'),
    right: 'Mill Lane',
  },
  composer: {
    title: 'A box is emptied under the typing',
    kind: 'stale-write',
    proves: 'race',
    story: 'The box is emptied when the send ends, by which time it holds the next message.',
    fix: 'The box is emptied when the send begins.',
    tryIt: 'Send “Hello”, and begin the next message at once.',
    faultyLine: "setDraft('')",
    async play(user) {
      await user.fill('Message', 'Hello')
      await user.quickly(
        () => user.click('Send'),
        () => user.fill('Message', 'Are you there?'),
      )
    },
    wrong: { field: 'Message', value: '' },
    right: { field: 'Message', value: 'Are you there?' },
  },
  assistant: {
    title: 'An answer streams into another conversation',
    kind: 'stale-write',
    proves: 'race',
    story: 'Each chunk is added to whichever conversation is open.',
    fix: 'The stream is cancelled once another conversation has been opened.',
    tryIt: 'Press Explain, and open Bread while the answer is coming.',
    faultyLine: 'text + value',
    play: (user) =>
      user.quickly(
        () => user.click('Explain'),
        () => user.click('Bread'),
      ),
    wrong: /About Bread: .*the sea/,
    right: 'About Bread: nothing yet',
  },
  tags: {
    title: 'One of two saves is lost',
    kind: 'stale-write',
    proves: 'race',
    story: 'Each save adds its tag to the list as it was when the save began.',
    fix: 'An updater function adds to the list as it is.',
    tryIt: 'Add both tags quickly.',
    faultyLine: 'setTags([',
    play: (user) =>
      user.quickly(
        () => user.click('Add urgent'),
        () => user.click('Add home'),
      ),
    wrong: 'Tags: 1',
    right: 'Tags: 2',
  },
  notifications: {
    title: 'Clicks are ignored without a sign',
    proves: 'dropped-input',
    story: 'One dismissal blocks all the others, whose buttons still look usable.',
    fix: 'A dismissal blocks only a repeat of itself.',
    tryIt: 'Dismiss all three quickly.',
    faultyLine: 'dismissing.length',
    play: (user) =>
      user.quickly(...['invoice', 'mention', 'reminder'].map((id) => () => user.click(`Dismiss the ${id}`))),
    wrong: '2 unread',
    right: '0 unread',
  },
  settings: {
    title: 'Saved values replace the typing',
    kind: 'stale-write',
    proves: 'race',
    story: 'The form can be edited while its saved values are loading.',
    fix: 'A saved value fills only a field that is still empty.',
    tryIt: 'Reload, and type a name at once.',
    faultyLine: 'setName(saved.name)',
    racesTheLoad: true,
    play: (user) => user.quickly(() => user.fill('Display name', 'Grace')),
    wrong: { field: 'Display name', value: 'Ada' },
    right: { field: 'Display name', value: 'Grace' },
  },
  vote: {
    title: 'A second press is ignored',
    story: 'The button stays enabled, but does nothing while its own vote is on its way.',
    tryIt: 'Vote twice quickly.',
    play: (user) =>
      user.quickly(
        () => user.click('Vote'),
        () => user.click('Vote'),
      ),
    right: /Votes: [12]/,
  },
}
