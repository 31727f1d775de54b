// Builds the parts of dist that are older than their sources. Name parts to build only those.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync, statSync } from 'node:fs'
import { fileURLToPath } from 'node:url'

const root = new URL('..', import.meta.url)
const SETTINGS = ['package.json', 'package-lock.json', 'tsconfig.json']
const DASHBOARD_ONLY = /^(views|components|stores|styles)\b/

const PARTS = {
  dashboard: {
    script: 'scripts/build-dashboard.js',
    lastOutput: 'dist/dashboard/index.html',
    inputs: ['index.html', 'vite.config.ts'],
    ignores: /^node\b/,
  },
  library: { script: 'scripts/build-library.js', lastOutput: 'dist/worker.js', ignores: DASHBOARD_ONLY },
  types: { script: 'scripts/build-types.js', lastOutput: 'dist/types/index.d.ts', ignores: DASHBOARD_ONLY },
}

const changedAt = (path) => statSync(new URL(path, root), { throwIfNoEntry: false })?.mtimeMs ?? 0

function isStale({ script, lastOutput, inputs = [], ignores }) {
  // Folders are listed too, so a deleted file counts as a change.
  const sources = readdirSync(new URL('src', root), { recursive: true }).filter((path) => !ignores.test(path))
  const builtAt = changedAt(lastOutput)
  return [script, ...SETTINGS, ...inputs, ...sources.map((path) => `src/${path}`)].some(
    (path) => changedAt(path) >= builtAt,
  )
}

async function build({ script }) {
  const child = spawn(process.execPath, [script], { cwd: fileURLToPath(root), stdio: 'inherit' })
  const [code] = await once(child, 'close')
  if (code !== 0) process.exitCode = 1
}

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS)
const unknown = names.find((name) => !Object.hasOwn(PARTS, name))
if (unknown) {
  console.error(`There is no part "${unknown}" to build: the parts are ${Object.keys(PARTS).join(', ')}.`)
  process.exit(1)
}
await Promise.all(
  names
    .map((name) => PARTS[name])
    .filter(isStale)
    .map(build),
)
