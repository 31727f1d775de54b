import { existsSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import type { TestInfo } from '@playwright/test'
import type { CallSource } from '../../model/call-source'
import { locationOf } from '../terminal/finding-lines'

/** The app's line as a frame of a stack, of which Playwright shows the code. Empty if its file is not found. */
export function frameOf(callSource: CallSource | undefined, { config }: TestInfo): string {
  if (!callSource) return ''
  const location = locationOf(callSource)
  const folder = [dirname(config.configFile ?? '.'), process.cwd()].find((candidate) =>
    existsSync(resolve(candidate, location.replace(/(?::\d+)+$/, ''))),
  )
  return folder ? `    at ${resolve(folder, location)}` : ''
}

/** The error has no stack of its own, which would point at this file and not at the app. */
export function failure(message: string, frame = ''): Error {
  return Object.assign(new Error(message), { stack: `Error\n${frame}` })
}
