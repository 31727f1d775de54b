export default {
  outcome: {
    completed: 'Completed',
    failed: 'Failed',
    cancelled: 'Cancelled',
    open: 'Open',
    leak: 'Leak',
    incomplete: 'Incomplete',
  },
  explain: {
    leak: 'This attempt never ended: it was not completed, failed or cancelled.',
    incomplete: 'No end was recorded for this attempt, but events were dropped, so it may have had one.',
  },
  place: { HEADERS: 'Awaiting headers', BACKOFF: 'Between attempts' },
  source: { measured: 'Measured', simulated: 'Simulated', imported: 'Imported' },
  attempt: 'Attempt {number}',
  reusedConnection: 'reused connection',
  newConnection: 'new connection',
  generation: 'generation {generation}',
  failedIn: 'Failed in {phase}',
  cancelledIn: 'Cancelled in {phase}',
  nowIn: 'Now in {phase}, for {time}.',
  omittedSpans: 'Only the longest spans are drawn and summed; {count} more are left out.',
  noPhases: 'No phases were recorded for this request.',
  hidden:
    'The browser hides the early phases of {origin}, so they count as First byte. To reveal them, have that server send a Timing-Allow-Origin header that names this page’s origin.',
  sendUnseen: 'The browser does not report when sending ends, so Send is unknown and counts as First byte.',
}
