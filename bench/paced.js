const CALLS = 100
/** The engine optimises a function only after some thousands of calls. */
const WARM_UP = { count: 3000, perTick: 3, pace: 1 }
/** Long enough for the last batch to go and be confirmed, and for OpenTelemetry's last span to end. */
const TAIL_MS = 350

/** Returns a function that runs one round of a workload, and gives the main thread's µs for each call. */
export async function pacedRounds({ page, processorTime }, workload, peerModule, warmUp = WARM_UP.count) {
  await page.evaluate(async (peerModule) => {
    const peer = peerModule ? await import(peerModule) : {}
    const { runPaced } = await import('/workloads.js')
    window.runRound = async (options, tail) => {
      await runPaced(options, peer.around)
      await new Promise((resolve) => setTimeout(resolve, tail))
      await peer.flush?.()
    }
  }, peerModule)
  const run = (options) =>
    page.evaluate((all) => window.runRound(...all), [{ workload, ...options }, TAIL_MS])
  await run({ ...WARM_UP, count: warmUp })
  return async () => {
    const before = await processorTime()
    await run({ count: CALLS })
    return (1000 * ((await processorTime()) - before)) / CALLS
  }
}

/** A figure counts only if everything was recorded. */
export async function checkRecorded({ page }, instructionType, rounds, warmUp = WARM_UP.count) {
  const { instructionCounts, dropped } = await page.evaluate(() => window.frontcpu.logger.getStats())
  const expected = warmUp + rounds * CALLS
  if (dropped > 0 || instructionCounts[instructionType] !== expected)
    throw new Error(
      `Expected ${expected} of ${instructionType}, and got ${JSON.stringify(instructionCounts)}.`,
    )
}
