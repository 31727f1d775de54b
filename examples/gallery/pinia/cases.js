export default {
  cart: {
    title: 'A rollback undoes a later change',
    kind: 'clobbered-update',
    story: 'A failed change restores the value that it saw, although a later change has succeeded.',
    fix: 'Once nothing is pending, the store shows the last value that the server accepted.',
    tryIt: 'Press “One more” twice. The server refuses 3, slowly, and accepts 4.',
    faultyLine: 'this.quantity = previous',
    isRace: true,
    play: (user) =>
      user.quickly(
        () => user.click('One more'),
        () => user.click('One more'),
      ),
    wrong: 'Socks: 2',
    right: 'Socks: 4',
  },
  people: {
    title: 'The wrong person is shown',
    kind: 'stale-write',
    story: 'An action of a setup store calls another, which loads through axios and writes whatever comes.',
    fix: 'The reply is dropped unless its person is still selected.',
    tryIt: 'Choose Ada, then Bo at once.',
    faultyLine: 'person.value = data',
    isRace: true,
    play: (user) =>
      user.quickly(
        () => user.click('Ada'),
        () => user.click('Bo'),
      ),
    wrong: 'Person 2 is Ada',
    right: 'Person 2 is Bo',
  },
  session: {
    title: 'Three refreshes of one token',
    kind: 'double-submit',
    story: 'Three reads get a 401, and each spends the same refresh token, which works only once.',
    fix: 'The reads share one refresh.',
    tryIt: 'Open the bank.',
    faultyLine: 'axios.post',
    play: (user) => user.click('Open my bank'),
    wrong: 'signed out',
    right: 'no loans',
  },
  stars: {
    title: 'Stars that keep going out',
    kind: 'rollback-storm',
    story: 'The page shows a star at once, though the server refuses every archived project.',
    fix: 'The page knows the rule, and says so instead of guessing.',
    tryIt: 'Star all six projects.',
    faultyLine: /project\.starred = (true|false)/,
    async play(user) {
      for (const name of ['Anvil', 'Bellows', 'Chisel', 'Drill', 'Easel', 'File'])
        await user.click(`Star ${name}`)
    },
    wrong: 'This project is archived',
    right: 'takes no stars',
  },
  like: {
    title: 'An honest rollback',
    story:
      'The like fails and is taken back. Nothing is at fault, and the dashboard says why it rolled back.',
    tryIt: 'Press “Like”, then look at Rollbacks in the dashboard.',
    play: (user) => user.click('Like'),
    right: /Not liked\s*The likes database is full/,
  },
}
