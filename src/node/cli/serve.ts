import { once } from 'node:events'
import { accessSync, constants, createReadStream, statSync } from 'node:fs'
import { createServer, type Server } from 'node:http'
import type { AddressInfo } from 'node:net'
import { basename } from 'node:path'
import { pipeline } from 'node:stream'
import { dashboardSite, sendText } from '../server/dashboard-site'

/** The port is fixed, because the browser keeps recordings by origin and the port is part of that. */
export const DEFAULT_PORT = 4380
const HOST = '127.0.0.1'
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost)(:\d+)?$/i

function checkReadable(file: string): void {
  const stats = statSync(file, { throwIfNoEntry: false })
  if (!stats) throw new Error(`There is no file "${file}".`)
  if (!stats.isFile()) throw new Error(`"${file}" is not a file.`)
  accessSync(file, constants.R_OK)
}

async function listen(server: Server, port: number | undefined): Promise<void> {
  try {
    await once(server.listen(port ?? DEFAULT_PORT, HOST), 'listening')
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EADDRINUSE') throw error
    if (port !== undefined)
      throw new Error(`Port ${port} is in use: choose another with --port.`, { cause: error })
    await listen(server, 0)
  }
}

/** Serves the dashboard on loopback: with `file` open, or else with the demo. Resolves to its address. */
export async function serve({ file, port }: { file?: string; port?: number }): Promise<string> {
  if (file !== undefined) checkReadable(file)
  const filePath = file && `file/${encodeURIComponent(basename(file))}`
  const site = dashboardSite(filePath ? { mode: 'watch', file: filePath } : {})

  const server = createServer((request, response) => {
    // A web page could otherwise read the file, by pointing a name of its own at this machine.
    if (!LOOPBACK_HOST.test(request.headers.host ?? ''))
      return sendText(response, 403, `Open this at ${HOST}.`)
    const path = (request.url ?? '/').slice(1).replace(/\?.*/, '')
    if (!file || path !== filePath) return site(path, request, response)
    response.writeHead(200, { 'Content-Type': 'application/octet-stream', 'Cache-Control': 'no-store' })
    pipeline(createReadStream(file), response, (error) => {
      if (error && error.code !== 'ERR_STREAM_PREMATURE_CLOSE')
        console.error(`Could not read ${file}: ${error.message}`)
    })
  })
  await listen(server, port)
  return `http://${HOST}:${(server.address() as AddressInfo).port}/`
}
