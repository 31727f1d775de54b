/** In bytes after a collection: the heaps and buffers of a page and its workers. */
export async function memoryOf(page) {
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
  const sizes = []
  for (const send of [(method) => session.send(method), ...senders]) {
    await send('HeapProfiler.collectGarbage')
    await send('HeapProfiler.collectGarbage')
    const { usedSize, backingStorageSize } = await send('Runtime.getHeapUsage')
    sizes.push(usedSize + backingStorageSize)
  }
  await session.detach()
  const total = sizes.reduce((sum, size) => sum + size)
  return { total, workers: total - sizes[0] }
}
