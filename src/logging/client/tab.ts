import { uniqueId } from '../unique-id'

/** The frames of a tab share its sessionStorage, and each has a recording of its own. */
const tabKey = (): string => (window === window.top ? 'frontcpu.tab' : `frontcpu.tab.${location.pathname}`)

/**
 * The recording that this tab was writing before it reloaded or navigated, or else a new id. A duplicated tab
 * inherits the note too, but from a page that has not left it. Another project on the same port starts anew.
 */
export function recordingOfTab(project: string | undefined): string {
  try {
    const note = JSON.parse(sessionStorage.getItem(tabKey()) ?? '') as Record<string, unknown>
    const { recording, left } = note
    if (note.project && project && note.project !== project) return uniqueId()
    const [navigation] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[]
    // A page that crashed could not say that it left.
    if (typeof recording === 'string' && (left || navigation?.type === 'reload')) return recording
  } catch {
    // No note, or no sessionStorage.
  }
  return uniqueId()
}

export function noteRecording(recording: string, left: boolean, project: string | undefined): void {
  try {
    sessionStorage.setItem(tabKey(), JSON.stringify({ recording, left, project }))
  } catch {
    // Then each load of the tab has a recording of its own.
  }
}
