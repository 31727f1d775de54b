// In development, Next.js sends part of each page and of each server action's reply over its hot-update socket,
// under an id that the page made up for the request. The page waits for that part, and a replay makes up other ids.
import type { AppRequest, ReplyPart } from '../tape/request'

const ID_HEADER = 'x-nextjs-request-id'
/** Such a message is a byte for its type, a byte for the id's length, the id, and the data. */
const ID_START = 2

/** Gives a socket's message the id that this replay sent, where it has the id that the recorded run sent. */
export function readdressed(
  part: ReplyPart,
  requests: (readonly [taped: AppRequest | undefined, sent: AppRequest])[],
): ReplyPart {
  if (part.kind !== 'chunk' || part.event) return part
  const bytes = Buffer.from(part.data, 'base64')
  const end = ID_START + bytes[1]
  const tapedId = bytes.toString('latin1', ID_START, end)
  const id = requests.findLast(([taped]) => taped?.headers[ID_HEADER] === tapedId)?.[1].headers[ID_HEADER]
  if (id === undefined) return part
  const message = Buffer.concat([Buffer.from([bytes[0], id.length]), Buffer.from(id), bytes.subarray(end)])
  return { ...part, data: message.toString('base64') }
}
