import { timingSafeEqual } from 'node:crypto'
import type { IncomingMessage, ServerResponse } from 'node:http'
import { Allowance } from '../../capture/allowance'
import { entryOf } from '../../model/collections'
import { sendText } from '../server/dashboard-site'
import { deviceOf } from './device'
import { NAME } from './file-store'
import type { KeeperLink } from './keeper-thread'
import { digestOf } from './project'

const REQUESTS_PER_SECOND = 200

/** `parts` is the path after `recordings`: nothing, an id, or an id and its segments' keys with commas between. */
export type ReaderRoutes = (
  parts: string[],
  request: IncomingMessage,
  response: ServerResponse,
) => Promise<void>

export function readerRoutes(token: string, keeper: () => KeeperLink): ReaderRoutes {
  const tokenDigest = Buffer.from(digestOf(token))
  const allowances = new Map<string, Allowance>()

  return async ([id, keyList, ...rest], request, response) => {
    const given = /^Bearer (\S+)$/.exec(request.headers.authorization ?? '')?.[1]
    const hasToken = given !== undefined && timingSafeEqual(Buffer.from(digestOf(given)), tokenDigest)
    response.setHeader('Cache-Control', 'no-store')
    // Requests with and without the token are counted apart, so that a page cannot use up the dashboard's allowance.
    const asker = `${hasToken} ${deviceOf(request).key}`
    const allowance = entryOf(
      allowances,
      asker,
      () => new Allowance(REQUESTS_PER_SECOND, REQUESTS_PER_SECOND),
    )
    if (!allowance.take(performance.now())) return sendText(response, 429, 'Requests come too fast.')
    const isDelete = request.method === 'DELETE' && id !== undefined && keyList === undefined
    if (!isDelete && request.method !== 'GET') return sendText(response, 405, 'Use GET.')
    if (!isDelete && !hasToken) {
      const fault = given === undefined ? 'Reading recordings needs the token.' : 'The token is wrong.'
      return sendText(response, 401, `${fault} Open the address that the dev server printed.`)
    }
    const keys = keyList?.split(',')
    if (
      rest.length > 0 ||
      ![...(id === undefined ? [] : [id]), ...(keys ?? [])].every((name) => NAME.test(name))
    )
      return sendText(response, 400, 'An id or a key is 8 to 64 digits and small letters.')

    if (isDelete) {
      const project = new URLSearchParams(request.url?.split('?')[1]).get('project') ?? undefined
      const refusal = await keeper().remove(id, hasToken ? null : (given ?? ''), project)
      return refusal ? sendText(response, 403, refusal) : void response.writeHead(204).end()
    }
    if (keys) {
      const frame = await keeper().segments(id, keys)
      if (!frame) return sendText(response, 413, 'Ask for fewer segments at once.')
      return void response.writeHead(200, { 'Content-Type': 'application/octet-stream' }).end(frame)
    }
    const found = await (id === undefined ? keeper().list() : keeper().manifest(id))
    if (!found) return sendText(response, 404, 'There is no such recording.')
    response.writeHead(200, { 'Content-Type': 'application/json' }).end(JSON.stringify(found))
  }
}
