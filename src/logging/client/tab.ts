import { uniqueId } from '../../model/unique-id'

/** What a tab remembers from one page to the next. */
export interface TabNote {
  recording: string
  /** The secret lets the tab write the dev server's copy, even where the browser has lost the recording itself. */
  secret: string
  project: string | undefined
}

/** The frames of a tab share its sessionStorage, and each has a recording of its own. */
const tabKey = (): string => (window === window.top ? 'frontcpu.tab' : `frontcpu.tab.${location.pathname}`)

/**
 * The recording that this tab was writing before it reloaded or navigated, or else a new one. A duplicated tab
 * inherits the note too, but from a page that has not left it. Another project on the same port starts anew.
 */
export function readTabNote(project: string | undefined): TabNote {
  const fresh = { recording: uniqueId(), secret: uniqueId() + uniqueId(), project }
  try {
    const note = JSON.parse(sessionStorage.getItem(tabKey()) ?? '') as Partial<TabNote> & { left?: boolean }
    const { recording, secret = fresh.secret, left } = note
    if (note.project && project && note.project !== project) return fresh
    const [navigation] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[]
    // A page that crashed could not say that it left.
    if (typeof recording === 'string' && (left || navigation?.type === 'reload'))
      return { recording, secret, project }
  } catch {
    // With no note, or no sessionStorage, the tab starts a new recording.
  }
  return fresh
}

export function writeTabNote(note: TabNote, left: boolean): void {
  try {
    sessionStorage.setItem(tabKey(), JSON.stringify({ ...note, left }))
  } catch {
    // Without sessionStorage, each load of the tab has a recording of its own.
  }
}
