export default {
  prediction: 'Prediction',
  replaying: 'Replaying',
  before: 'Before',
  after: 'After',
  difference: 'Change',
  same: 'no change',
  totalWait: 'Total wait',
  byType: 'By type',
  affected: 'Most affected',
  column: {
    p95: { alone: 'p95', before: 'p95 before', after: 'p95 after' },
    totalWait: { alone: 'Total wait', before: 'Wait before', after: 'Wait after' },
  },
  form: {
    title: 'Change',
    reset: 'Clear',
    slots: 'Concurrency limit',
    asRecorded: 'As recorded',
    recordedSlots: 'As recorded ({slots})',
    noLimit: 'No limit',
    resource: 'Resource to schedule differently',
    strategy: 'Strategy',
    type: 'Type to make faster',
    factor: 'Speed-up',
  },
  strategy: {
    serial: 'One at a time, in order of arrival.',
    'read-write': 'Reads run together; a write runs alone.',
    latest: 'A new instruction cancels the older ones.',
    'out-of-order': 'Nothing waits, so answers can land in any order.',
  },
  change: {
    slots: '{slots} slot | {slots} slots',
    unlimited: 'no concurrency limit',
    resource: '{strategy} on {pattern}',
    faster: '{type} {factor}× faster',
    and: ' and ',
  },
  lead: {
    unchanged:
      'The one instruction here took {before}. Choose a change to see what it would buy. | p95 is {before} over {count} instructions. Choose a change to see what it would buy.',
    better: 'With {change}, p95 would fall from {before} to {after}.',
    worse: 'With {change}, p95 would rise from {before} to {after}.',
    same: 'With {change}, p95 would stay at {after}.',
  },
  ideas: { title: 'Worth trying', hint: 'Each is replayed on this recording', races: 'Writes race' },
  races: {
    title: 'Writes would race.',
    count:
      '{count} instruction would start before an earlier one on the same resource has ended, one of the two writing, so an older result could land last. | {count} instructions would start before an earlier one on the same resource has ended, one of the two writing, so an older result could land last.',
    example: '{count} on {resource}, such as {first} and {second}',
    possible:
      'Writes could race. None would have met in this recording, but nothing would keep them in order.',
  },
  dropped:
    '{count} write would be cancelled. The server may still apply it, even after the one that replaced it. | {count} writes would be cancelled. The server may still apply them, even after those that replaced them.',
  drift:
    'With nothing changed, the replay gives a p95 of {replayed}, where {recorded} was recorded: some of the waiting had a cause that the recording does not show. “Before” is the replay.',
  assumption:
    'Assumes that service times stay as recorded: each instruction arrives when it did and takes as long once it runs. A server or a network under more load may be slower.',
  estimated:
    '{count} cancelled instruction would now finish; its time is taken from others of its type. | {count} cancelled instructions would now finish; their times are taken from others of their type.',
  firstLook: 'A first look, from the latest {count} instructions. Replaying all of them…',
  unscheduled:
    'No pipeline schedules this app, so only a faster type can be tried, and only its own times change. What a waterfall or an N+1 costs is in its finding.',
  locks: {
    none: 'This recording names no resources, so only the concurrency limit and a faster type can be tried. A wait whose cause was not recorded stays as it was.',
    assumed: 'Some resources were recorded without their strategy, and are replayed as serial.',
  },
  missing: {
    title: 'Nothing to replay',
    stages:
      'This recording does not say when its instructions were queued and when they ran. Watch a running app that uses the pipeline or front-cpu to see it.',
  },
}
