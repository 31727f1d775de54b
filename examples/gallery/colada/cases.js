export default {
  todos: {
    title: 'A refetch undoes an optimistic update',
    kind: 'stale-write',
    story: 'A refetch that set out before the mutation lands on top of its update.',
    fix: '`onMutate` cancels the query first.',
    tryIt: 'Refresh, then finish the report at once.',
    faultyLine: /query: |useQuery\(/,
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
  search: {
    title: 'A search with a key',
    story: 'Replies come out of order, but each goes to the cache entry of its own text.',
    tryIt: 'Type “pear”.',
    play: (user) =>
      user.quickly(
        () => user.fill('Fruit', 'pe'),
        () => user.fill('Fruit', 'pear'),
      ),
    right: '1 found',
  },
}
