import { readable } from '../analysis/instruction/shown-bar'

interface Named {
  method: string | null
  url: string | null
  instructionType?: string
}

/** `GET /search?q=pear`, without the origin. */
export function requestName({ method, url, instructionType = '' }: Named, room = 300): string {
  const path = url?.replace(/^[a-z][\w+.-]*:\/\/[^/?#]*/i, '')
  const name = path === undefined ? instructionType : `${method ?? ''} ${readable(path) || '/'}`.trim()
  return name.length > room ? `${name.slice(0, room)}…` : name
}
