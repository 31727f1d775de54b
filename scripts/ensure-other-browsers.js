// The slow tests also run in Firefox and in WebKitGTK, which needs a display.
import { spawnSync } from 'node:child_process'
import { findOnPath } from './browser.js'

const PROGRAMS_BY_PACKAGE = {
  'firefox-esr': ['firefox-esr', 'firefox'],
  'webkit2gtk-driver': ['WebKitWebDriver'],
  xvfb: ['Xvfb'],
}

const missing = () =>
  Object.keys(PROGRAMS_BY_PACKAGE).filter((name) => !findOnPath(...PROGRAMS_BY_PACKAGE[name]))

if (missing().length > 0 && process.getuid?.() === 0 && findOnPath('apt-get')) {
  const install = `DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends ${missing().join(' ')}`
  spawnSync(`apt-get update && ${install}`, { stdio: 'inherit', shell: true })
}
if (missing().length > 0) {
  console.warn(`Some tests will be skipped. For all of them, install: ${missing().join(', ')}.`)
}
