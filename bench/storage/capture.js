import { createServer } from 'node:http'
import { median } from '../harness.js'
import { call, figure, ratioReporter, repeat } from './rounds.js'

export async function measureCapture(report, page) {
  const session = await page.context().newCDPSession(page)
  await session.send('Performance.enable')
  const threadTime = async () =>
    (await session.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'ThreadTime').value *
    1e6
  const perInstruction = async (name, argument) => {
    const before = await threadTime()
    const instructions = await call(page, name, argument)
    return ((await threadTime()) - before) / instructions
  }

  const collector = createServer((request, response) => {
    const headers = {
      'Access-Control-Allow-Origin': '*',
      'Access-Control-Allow-Headers': '*',
      'Access-Control-Max-Age': 600,
    }
    request.resume().on('end', () => response.writeHead(200, headers).end('{}'))
  })
  await new Promise((resolve) => collector.listen(0, '127.0.0.1', resolve))
  const collectorUrl = `http://127.0.0.1:${collector.address().port}/v1/traces`
  const compare = async (rounds, events, paced) => {
    const results = await repeat(rounds, async () => {
      const costs = {}
      for (const side of ['nothing', 'ours', 'otel']) {
        await call(page, 'prepare', { events, side, collectorUrl })
        costs[side] = await perInstruction('replay', paced)
      }
      return costs
    })
    return ['ours', 'otel'].map((side) => median(results.map((costs) => costs[side] - costs.nothing)))
  }
  const hot = await compare(5, 60_000, false)
  const paced = await compare(7, 5_000, true)
  collector.close()

  await call(page, 'runLive', { recording: true, seconds: 3, seed: 0 })
  const live = await repeat(11, async (seed) => {
    const run = (options) => perInstruction('runLive', { seconds: 3, seed, ...options })
    const off = await run({ recording: false })
    const whole = (await run({ recording: true })) - off
    const lean = (await run({ recording: true, callSources: false })) - off
    return { off, whole, lean, bare: (await run({ recording: false, bare: true })) - off }
  })
  for (const [side, measure] of [
    ['whole', 'Main thread, live at 100 instructions a second'],
    ['lean', 'The same with `callSources: false`'],
    ['bare', 'No recording: only a stack frame a dispatch and an empty message every 50 ms'],
  ]) {
    const cost = median(live.map((round) => round[side]))
    report({
      measure,
      ours: `+${figure(cost, 'µs')} an instruction`,
      beside: `${figure(median(live.map(({ off }) => off)), 'µs')}, recording off`,
      result: `${(cost / 100).toFixed(2)}% of the thread`,
      ...(side !== 'bare' && { target: 'under 1%', met: cost < 100 }),
    })
  }
  const ratio = ratioReporter(report)
  ratio('One instruction, paced', 'µs', paced[0], 'OpenTelemetry', paced[1], 2)
  ratio('One instruction, in a hot loop', 'µs', hot[0], 'OpenTelemetry', hot[1], 4)
}
