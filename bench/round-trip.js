/** Runs in the dashboard's page: exports the open recording, and imports the file, which includes storing it. */
export async function roundTrip(format) {
  const { logger, recordings, debugger: debug } = window.frontcpu
  async function figures() {
    const stats = await logger.getStats()
    const types = Object.keys(stats.instructionCounts)
    const all = [
      stats,
      await Promise.all(types.map((type) => logger.analyzeInstructionPerformance(type))),
      (await logger.analyzeResourceConflicts()).map(({ resource, conflictCount, avgWaitTime }) => [
        resource,
        conflictCount,
        avgWaitTime,
      ]),
      await logger.analyzeOptimisticRollbackRate(),
      await debug.getSlowestInstructions(),
    ]
    const sortKeys = (_, value) =>
      value?.constructor === Object
        ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
        : value
    return JSON.stringify(all, sortKeys)
  }
  const before = await figures()

  const tasks = []
  const observer = new PerformanceObserver((list) => tasks.push(...list.getEntries()))
  observer.observe({ type: 'longtask' })
  const start = performance.now()
  const file = await logger.exportFile(format)
  const exported = performance.now()
  await recordings.import(new File([file], `again.${format}`))
  const imported = performance.now()
  tasks.push(...observer.takeRecords())
  observer.disconnect()
  return {
    exporting: exported - start,
    importing: imported - exported,
    bytes: file.size,
    longest: Math.max(0, ...tasks.map(({ duration }) => duration)),
    identical: before === (await figures()),
  }
}

/** Fills a new recording from the demo, and waits until it is stored. */
export async function generate(page, events) {
  await page.waitForFunction(() => window.frontcpu?.demo)
  await page.evaluate((events) => window.frontcpu.demo.generate({ events, seed: 1 }), events)
  await page.evaluate(() => window.frontcpu.logger.flush())
}
