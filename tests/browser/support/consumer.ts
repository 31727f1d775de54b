import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { promisify, stripVTControlCharacters } from 'node:util'

export const checkout = fileURLToPath(new URL('../../..', import.meta.url))
export const manifest = JSON.parse(readFileSync(join(checkout, 'package.json'), 'utf8'))

// `npm test` passes its own settings down, and with them the checkout as the place to install into.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(?!config_(registry|cafile))/.test(name)),
)

export async function run(cwd, command, ...args) {
  try {
    return (await promisify(execFile)(command, args, { cwd, env, maxBuffer: 1e8 })).stdout
  } catch (error) {
    throw new Error(`${error.message}\n${error.stdout}`, { cause: error })
  }
}

export const binOf = (project, name) => join(project, 'node_modules/.bin', name)

/** The files as they stand, committed or not, with nothing built or installed. */
function copySource(folder) {
  for (const name of readdirSync(checkout)) {
    if (['.git', 'node_modules', 'dist', 'test-results'].includes(name)) continue
    cpSync(join(checkout, name), join(folder, name), { recursive: true })
  }
  return folder
}

/** Packs what the test run has built. */
export async function asTarball(folder) {
  mkdirSync(folder, { recursive: true })
  await run(checkout, process.execPath, 'scripts/build.js', 'types')
  await run(checkout, 'npm', 'pack', '--ignore-scripts', '--pack-destination', folder)
  return join(folder, `${manifest.name}-${manifest.version}.tgz`)
}

export async function asGitUrl(folder) {
  const git = (...args) =>
    run(folder, 'git', '-c', 'user.name=test', '-c', 'user.email=test@example.test', ...args)
  copySource(folder)
  await git('init')
  await git('add', '.')
  await git('commit', '--no-gpg-sign', '--message', 'Source')
  return `git+${pathToFileURL(folder)}`
}

/** Copies an app of the checkout to `folder`. A package with no version is installed at the checkout's own. */
export async function installApp(app, folder, source, packages) {
  cpSync(join(checkout, app), folder, { recursive: true, filter: (path) => !path.endsWith('node_modules') })
  writeFileSync(join(folder, 'package.json'), '{ "private": true, "type": "module" }')
  const versioned = packages.map((name) =>
    /.@/.test(name) ? name : `${name}@${manifest.devDependencies[name]}`,
  )
  await run(
    folder,
    'npm',
    'install',
    '--save-dev',
    '--prefer-offline',
    '--no-audit',
    '--no-fund',
    source,
    ...versioned,
  )
}

/** Makes a small Vite app in `folder`, and installs the package into it from `source`. */
export const installInto = (folder, source) =>
  installApp('tests/fixtures/consumer', folder, source, ['vite', 'typescript', 'pinia', 'vue', '@types/node'])

/** Starts a server, and waits for it to print the dashboard's address. */
export const startServer = (...args) => startServerUntil(/FrontCPU.*(http:\S+)\n/, ...args)

/** `announcement` captures the server's address. */
export async function startServerUntil(announcement, cwd, command, ...args) {
  const child = spawn(command, args, { cwd, env })
  const closed = once(child, 'close')
  let output = ''
  const url = await new Promise((resolve, reject) => {
    const read = (chunk) => {
      output += stripVTControlCharacters(String(chunk))
      const address = announcement.exec(output)
      if (address) resolve(address[1])
    }
    child.stdout.on('data', read)
    child.stderr.on('data', read)
    closed.then(() => reject(new Error(`${command} ended early:\n${output}`)), reject)
  })
  return { url, output: () => output, stop: () => (child.kill(), closed) }
}
