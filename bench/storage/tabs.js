import { repeat } from './rounds.js'

/** In MB, of a page and its workers. */
async function memoryOf(page) {
  const session = await page.context().newCDPSession(page)
  const workers = []
  session.on('Target.attachedToTarget', ({ sessionId }) => workers.push(sessionId))
  await session.send('Target.setAutoAttach', {
    autoAttach: true,
    waitForDebuggerOnStart: false,
    flatten: false,
  })
  if (workers.length !== page.workers().length) throw new Error('A worker could not be measured.')
  const senders = workers.map((sessionId) => (method) => {
    const reply = new Promise((resolve) =>
      session.once('Target.receivedMessageFromTarget', ({ message }) => resolve(JSON.parse(message).result)),
    )
    return session
      .send('Target.sendMessageToTarget', { sessionId, message: JSON.stringify({ id: 1, method }) })
      .then(() => reply)
  })
  let bytes = 0
  for (const send of [(method) => session.send(method), ...senders]) {
    await repeat(2, () => send('HeapProfiler.collectGarbage'))
    const { usedSize, backingStorageSize } = await send('Runtime.getHeapUsage')
    bytes += usedSize + backingStorageSize
  }
  await session.detach()
  return bytes / 1e6
}

/** A tab of its own. Unless `keepStored`, the origin has nothing stored. */
export async function freshTab(context, url, keepStored = false) {
  const page = await context.newPage()
  const session = await context.newCDPSession(page)
  if (!keepStored)
    await session.send('Storage.clearDataForOrigin', { origin: new URL(url).origin, storageTypes: 'all' })
  await page.goto(url)
  const empty = await memoryOf(page)
  return { page, memory: async () => (await memoryOf(page)) - empty }
}

export async function inFreshTab(context, url, measure) {
  const tab = await freshTab(context, url)
  const result = await measure(tab)
  await tab.page.close()
  return result
}
