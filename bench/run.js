// `npm run bench` runs every suite in bench/suites; `npm run bench -- storage` runs the named ones.
import { readdirSync } from 'node:fs'
import { cpus } from 'node:os'

const folder = new URL('suites/', import.meta.url)
const suites = readdirSync(folder).map((file) => file.replace(/\.js$/, ''))
const wanted = process.argv.length > 2 ? process.argv.slice(2) : suites

const unknown = wanted.find((name) => !suites.includes(name))
if (unknown) {
  console.error(`There is no suite "${unknown}". The suites are: ${suites.join(', ')}.`)
  process.exit(2)
}

console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.version}`)
for (const name of wanted) {
  const { default: measure } = await import(new URL(`${name}.js`, folder))
  console.log(
    `\n### ${name}\n\n| Measure | Ours | Beside | Result | Target | Met |\n|---|---|---|---|---|---|`,
  )
  await measure(({ measure, ours, beside = '', result = '', target = '', met }) => {
    const verdict = met === undefined ? '' : met ? 'yes' : '**no**'
    console.log(`| ${[measure, ours, beside, result, target, verdict].join(' | ')} |`)
  })
}
