import words from '../../logging/analysis/findings/words/en'

export default {
  lead: {
    none: 'No faults found in {instructions} instructions.',
    data: '{count} finding can leave wrong data. | {count} findings can leave wrong data.',
    time: '{count} finding costs time. | {count} findings cost time.',
    worst: 'The most harmful: {kind} in {type}.',
    unchecked:
      '{count} check needs data that this recording lacks. | {count} checks need data that this recording lacks.',
  },
  moreFromApp: 'Watch the running app to record what this file leaves out.',
  moreFromPipeline: 'Resources, locks and optimistic updates are recorded by a pipeline: ours, or front-cpu.',
  omitted: '{count} more findings are in less frequent types. Narrow the time range to see them.',
  checks: 'Checks',
  checksHint: 'Most harmful first',
  clean: 'None',
  notChecked: 'Not checked',
  harm: { data: 'Wrong data', time: 'Lost time' },
  times: '{count}×',
  lost: '{duration} in all',
  inferred: 'Inferred',
  inferredHint: 'Worked out from other events, not recorded directly.',
  evidence: 'Evidence',
  moreLanes: 'and {count} more',
  fix: 'Fix',
  example: 'Example {number} of {count}',
  previous: 'Previous example',
  next: 'Next example',
  showInstructions: 'List the instructions',
  showOnTimeline: 'Open in the timeline',
  ...words,
}
