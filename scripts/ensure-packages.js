// Runs before anything is installed, so it uses Node's own modules only.
import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'

const root = new URL('..', import.meta.url)
const readJson = (path) => JSON.parse(readFileSync(new URL(path, root), 'utf8'))

function isInstalled([path, { version, optional }]) {
  const manifest = `${path}/package.json`
  if (!existsSync(new URL(manifest, root))) return optional === true
  return readJson(manifest).version === version
}

const locked = Object.entries(readJson('package-lock.json').packages).filter(([path]) => path !== '')

if (!locked.every(isInstalled)) {
  console.log('Installing packages…')
  const install = spawnSync('npm ci --ignore-scripts', { cwd: root, stdio: 'inherit', shell: true })
  process.exit(install.status ?? 1)
}
