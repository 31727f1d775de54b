/** Browsers may read the URL well after the click, for a large file. */
const KEEP_URL_MS = 60_000

export function download(blob: Blob, name: string): void {
  const href = URL.createObjectURL(blob)
  Object.assign(document.createElement('a'), {
    href,
    download: name.replace(/[\\/:*?"<>|\s]+/g, '-'),
  }).click()
  setTimeout(() => URL.revokeObjectURL(href), KEEP_URL_MS)
}
