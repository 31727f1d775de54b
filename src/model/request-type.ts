const ID_SHAPES = [
  /^\d+$/,
  // Dates and other groups of numbers.
  /^\d+(?:[-_:]\d+)+$/,
  // UUIDs, object ids and hashes.
  /^(?=.*\d)[\da-f-]{8,}$/i,
  // Long random tokens, which unlike slugs have digits in more than one place.
  /^(?=(?:.*?\d[a-z]){2})[\w-]{16,}$/i,
  // A short prefix and a number: `task-17`.
  /^[a-z]{1,12}[-_:]\d+$/i,
]
/** Longer segments are cut before they are matched, so that the time stays bounded. */
const LONGEST_ID = 128

/** The instruction type of a request that is an instruction by itself: `GET /tasks/:id`. */
export function requestType(method: string, url: string): string {
  return `${method.toUpperCase()} ${pathOf(url).split('/').map(foldId).join('/')}`
}

function pathOf(url: string): string {
  // The rest of such a URL is its content.
  const inline = /^(?:data|blob):/i.exec(url)
  if (inline) return inline[0].toLowerCase()
  return url.split(/[?#]/, 1)[0].replace(/^(?:[a-z][\w+.-]*:)?\/\/[^/]*/i, '') || '/'
}

function foldId(segment: string): string {
  const start = segment.slice(0, LONGEST_ID)
  return ID_SHAPES.some((shape) => shape.test(start)) ? ':id' : segment
}
