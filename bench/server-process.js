// A Vite dev server in a process of its own, so that its processor time is its alone.
import { fork } from 'node:child_process'
import { once } from 'node:events'
import { fileURLToPath } from 'node:url'

const self = fileURLToPath(import.meta.url)

/** Serves the app in `root` with its own config. `used()` gives the processor time in ms, and the bytes sent. */
export async function serveApart(root, cacheDir, isWatched) {
  const child = fork(self, [JSON.stringify({ cacheDir, isWatched })], { cwd: root })
  const answer = async () => (await once(child, 'message'))[0]
  return {
    url: await answer(),
    used: () => (child.send('used'), answer()),
    close: () => (child.kill(), once(child, 'exit')),
  }
}

if (process.argv[1] === self) {
  const { cacheDir, isWatched } = JSON.parse(process.argv[2])
  const { createServer } = await import('vite')
  const plugins = isWatched ? [(await import('../dist/lib/node/vite/index.js')).default()] : []
  const server = await createServer({
    cacheDir,
    plugins,
    logLevel: 'error',
    server: { host: '127.0.0.1', port: 0, watch: null, open: false },
  })
  const sockets = []
  server.httpServer.on('connection', (socket) => sockets.push(socket))
  await server.listen()
  process.on('disconnect', () => process.exit())
  process.on('message', () => {
    const { user, system } = process.cpuUsage()
    const bytes = sockets.reduce((sum, { bytesWritten }) => sum + bytesWritten, 0)
    process.send({ processor: (user + system) / 1000, bytes })
  })
  process.send(server.resolvedUrls.local[0])
}
