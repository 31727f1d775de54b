import { spawnSync } from 'node:child_process'
import { findBrowser } from './browser.js'

const SYSTEM_INSTALLERS = {
  'apt-get':
    'apt-get update && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends chromium-headless-shell fonts-dejavu-core',
  dnf: 'dnf install -y --setopt=install_weak_deps=False chromium',
  apk: 'apk add chromium',
  pacman: 'pacman -Sy --noconfirm chromium',
}

function installCommands() {
  const isRoot = process.getuid?.() === 0
  const system = Object.entries(isRoot ? SYSTEM_INSTALLERS : {})
    .filter(([manager]) => !spawnSync(manager, ['--version']).error)
    .map(([, command]) => command)
  return [...system, 'npx playwright install --no-shell chromium']
}

function fail(message) {
  console.error(message)
  process.exit(1)
}

if (process.env.CHROMIUM_PATH && !findBrowser()) {
  fail(`CHROMIUM_PATH is ${process.env.CHROMIUM_PATH}, which does not exist: point it at Chromium or Chrome.`)
}
for (const command of findBrowser() ? [] : installCommands()) {
  spawnSync(command, { stdio: 'inherit', shell: true })
  if (findBrowser()) break
}
if (!findBrowser()) fail('Install Chromium or Chrome and put it on the PATH, or set CHROMIUM_PATH to it.')
