export const call = (page, name, argument) =>
  page.evaluate(([name, argument]) => window[name](argument), [name, argument])
export const figure = (value, unit) => `${Number(value.toPrecision(3)).toLocaleString('en')} ${unit}`

export async function repeat(times, measure) {
  const results = []
  for (let round = 0; round < times; round++) results.push(await measure(round))
  return results
}

/** Reports how many times better ours is. */
export function ratioReporter(report) {
  return (measure, unit, ours, peer, theirs) => {
    const ratio = unit.endsWith('/s') ? ours / theirs : theirs / ours
    const beside = `${figure(theirs, unit)}, ${peer}`
    report({ measure, ours: figure(ours, unit), beside, result: `${ratio.toFixed(1)}×` })
  }
}
