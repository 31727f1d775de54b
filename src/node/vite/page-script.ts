/** As JavaScript source. Unlike JSON, it keeps the regular expressions of redaction rules. */
function toSource(value: unknown, path: string): string {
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

export const SOURCE_REGISTRY = 'virtual:frontcpu/source-registry'

/** The module that runs before the app's own. Its bare imports resolve to the app's own copies. */
export function pageScript(options: object, frontCpuVersion: string | undefined): string {
  const recording = `
import { startRecording } from 'frontcpu-devtools'
import { mapCallsToSource } from '${SOURCE_REGISTRY}'
mapCallsToSource()
startRecording(${toSource(options, 'options')})
`
  if (frontCpuVersion === undefined) return recording
  return `${recording}
import * as frontCpu from 'front-cpu'
import { watchFrontCpu } from 'frontcpu-devtools/front-cpu'
watchFrontCpu(frontCpu, { version: ${JSON.stringify(frontCpuVersion)} })
`
}
