export default {
  diff: {
    label: 'What the user saw',
    field: 'Field',
    value: 'value',
    before: 'Before',
    shown: 'Shown',
    shownFor: 'Shown for {time}',
    afterRollback: 'After rollback',
    afterCommit: 'After commit',
    absent: 'not there',
    unchanged: 'The update changed nothing on screen.',
    more: 'And {count} more field. | And {count} more fields.',
    notRecorded: 'The value shown was not recorded. Give the instruction an optimistic.read to record it.',
  },
}
