import { readFileSync } from 'node:fs'
import { PASSING_MARKS, RUNTIME_GLOBAL } from '../../model/sites'
import type { DevServerOptions } from '../../page/dock/options'
import type { WatchAppSettings } from '../../page/watch-app'
import { packageFile } from '../server/package-files'

/** As JavaScript source. Unlike JSON, it keeps the regular expressions of redaction rules. */
export function toSource(value: unknown, path: string): string {
  if (typeof value === 'function') {
    throw new TypeError(
      `frontcpu(): ${path} is a function, which cannot go from the Vite config to the page.`,
    )
  }
  if (value instanceof RegExp || typeof value === 'number' || value === undefined) return String(value)
  if (Array.isArray(value))
    return `[${value.map((item, index) => toSource(item, `${path}[${index}]`)).join(',')}]`
  if (typeof value !== 'object' || value === null) return JSON.stringify(value)
  const members = Object.entries(value).map(
    ([key, item]) => `[${JSON.stringify(key)}]:${toSource(item, `${path}.${key}`)}`,
  )
  return `{${members.join(',')}}`
}

/** What runs before the app's own code, as a classic script or as a module. */
export function pageScript(settings: WatchAppSettings): string {
  const bundle = readFileSync(packageFile('dist/page/watch-app.js'), 'utf8')
  return `(()=>{${bundle}\n;watchApp(${toSource(settings, 'settings')})})()\n`
}

/** A worker records nothing, but looking for a global that is missing would slow its marked code many times over. */
export const WORKER_RUNTIME = `
if (typeof document !== 'object' && typeof ${RUNTIME_GLOBAL} !== 'object') {
  const pass = (_, value) => value
  const value = { wait: () => (value) => value, ${PASSING_MARKS.map((name) => `${name}: pass`)} }
  Object.defineProperty(globalThis, '${RUNTIME_GLOBAL}', { value })
}`

export function devServerScript(options: DevServerOptions): string {
  const bundle = readFileSync(packageFile('dist/page/join-dev-server.js'), 'utf8')
  return `${bundle}\n;joinDevServer(${toSource(options, 'options')}, import.meta.hot)\n`
}

/** Its bare imports resolve to the app's own copies. */
export function frontCpuScript(version: string): string {
  return `
import * as frontCpu from 'front-cpu'
import { watchFrontCpu } from 'frontcpu-devtools/front-cpu'
watchFrontCpu(frontCpu, { version: ${JSON.stringify(version)} })
`
}
