export default {
  nothing: 'Nothing was recorded, so nothing could be checked.',
  nothingSince: 'Nothing was recorded since the last change, so nothing could be checked.',
  noCheck: 'No check could run on this recording.',
  dropped: 'Events were lost before they could be stored ({count} in all).',
  damaged: 'Stored events are damaged and cannot be read ({count} in all).',
  pruned: 'The oldest events were pruned to make room ({count} in all).',
  unreadable: 'Part of the file could not be read.',
  unended: 'The end is missing: a page stopped recording, or went away, before its last events had arrived.',
  behind: 'Its page is open, but has not sent its latest events. It may be busy, or paused in a debugger.',
  noRoom: 'The dev server had no room for the app’s latest events.',
  undecided:
    'Undecided: late work of {first} changed {resource} after {second} had, and the recording cannot show whether that did harm. To settle it, run npx frontcpu-devtools hunt with the page’s address.',
  unopened: 'It cannot be read: its files are damaged, or are from a newer release.',
}
