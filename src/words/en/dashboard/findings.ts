import words from '../checks'
import doubt from '../doubts'

export default {
  lead: {
    noneSince: 'None has come back since the last change.',
    none: 'No faults found in {instructions} instruction. | No faults found in {instructions} instructions.',
    noneSeen:
      'The checks that could run found nothing in {instructions} instruction. | The checks that could run found nothing in {instructions} instructions.',
    errors: '{count} error can leave wrong data. | {count} errors can leave wrong data.',
    warnings: '{count} warning. | {count} warnings.',
    cannotTell: 'Cannot tell whether there are faults.',
    mayBeMore: 'There may be more.',
    checking: 'Still checking…',
    unchecked: '{count} check lacks the data that it needs. | {count} checks lack the data that they need.',
  },
  doubt,
  moreFromApp: 'Watch the running app to record what this file leaves out.',
  partly: 'Partly checked',
  omitted: '{count} more findings are in less frequent types. Narrow the time range to see them.',
  checks: 'Checks',
  checksHint: 'Most harmful first',
  clean: 'None',
  notChecked: 'Not checked',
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
