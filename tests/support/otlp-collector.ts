import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'

/** An OTLP/HTTP receiver on loopback. It gives the `replies` in turn, and after them takes everything. */
export async function startCollector(...replies) {
  const requests = []
  const server = createServer(async (request, response) => {
    response.setHeader('Access-Control-Allow-Origin', '*')
    response.setHeader('Access-Control-Allow-Headers', 'content-type, authorization')
    response.setHeader('Connection', 'close')
    if (request.method === 'OPTIONS') return response.end()
    const body = await text(request).catch(() => undefined)
    if (body === undefined) return
    const { status = 200, headers, json = {}, reset, hang } = replies.shift() ?? {}
    const [{ resource, scopeSpans }] = JSON.parse(body).resourceSpans
    const { spans } = scopeSpans[0]
    requests.push({
      path: request.url,
      headers: request.headers,
      body,
      resource,
      spans,
      taken: status === 200 && !reset,
    })
    if (hang) return
    if (reset) request.socket.destroy()
    else
      response.writeHead(status, { 'Content-Type': 'application/json', ...headers }).end(JSON.stringify(json))
  })
  const listen = (port) => new Promise((resolve) => server.listen(port, '127.0.0.1', resolve))
  await listen(0)
  const { port } = server.address()
  return {
    url: `http://127.0.0.1:${port}`,
    requests,
    replies,
    /** The types of the instructions that it took, in order. */
    instructions: () =>
      requests
        .filter(({ taken }) => taken)
        .flatMap(({ spans }) => spans.filter((span) => !span.parentSpanId).map(({ name }) => name)),
    reopen: () => listen(port),
    close() {
      server.closeAllConnections()
      return new Promise((resolve) => server.close(resolve))
    },
  }
}
