/** What the worker and storage say when they fail. The dashboard knows a message by its text here, and translates it. */
export const FAILURES = {
  noSuchRecording: 'There is no recording with the id "{id}". It may have been deleted.',
  needsToken:
    'This browser has no recording with the id "{id}". If it is from another one, first open the address that the dev server printed, in this tab.',
  liveCannotBeDeleted:
    'Another tab is writing this recording, so it cannot be deleted. Close that tab first.',
  liveCannotBeCleared:
    'Another tab is writing this recording, so it cannot be cleared. Close that tab first.',
  readOnly: 'This recording is kept by the dev server for another browser, and can only be read here.',
  notLive: 'No tab of this browser is writing this recording.',
  nameNeeded: "A recording's name must be some text.",
  workerStopped: "The logger's worker stopped during this request, perhaps for lack of memory.",
  workerFailed: "The logger's worker could not start, so nothing is recorded: {cause}",
  scriptNotLoaded:
    'its script did not load. Under a Content Security Policy, serve the worker file and pass `workerUrl`.',
  neverAnswered: 'it never answered.',
  stoppedAnswering: 'it stopped answering.',
  keepsStopping: 'it keeps stopping.',
  noIndexedDb: 'This browser offers no IndexedDB here.',
  newerDatabase: 'The recordings were stored by a newer release.',
  databaseHeld: 'Another tab is holding the database.',
  storageFull: "The browser's storage is full: {cause}",
  storageRefused: "The browser's storage refused: {cause}",
  keepsChanging: 'The recording kept changing while it was being read. Try again.',
  serverSilent: 'The dev server does not answer.',
  tokenRefused: 'The dev server refused the token. Open the address that it printed.',
  otlpUrl: 'otlp.url must start with http://, https:// or /, and {url} does not.',
  otlpCredentials: 'otlp.url may not hold credentials. Send them in an Authorization header.',
  otlpHeader: 'otlp.headers: the name or the value of {name} is not allowed in HTTP.',
} as const

export function failure(name: keyof typeof FAILURES, values: Record<string, string> = {}): string {
  return FAILURES[name].replace(/\{(\w+)\}/g, (_, key: string) => values[key])
}
