import type { EventPayloads } from '../model/events'
import { nobody } from './event-log'
import { log } from './page-log'

/** Is handed one of a library's top-level functions or classes. It may return a function to stand in its place. */
export type Tap = (declared: never, hooked: () => void) => unknown

/** Something that the plugin watches with no change to the app. The plugin reads it in Node, and runs it on the page. */
export interface Source {
  name: string
  /** The packages that an app would install to use it, and the major versions that are understood. */
  library?: { packages: readonly string[]; majors: readonly number[] }
  /** It sees nothing of the app's without the transform. */
  needsTransform?: true
  /** Runs before the app, with the library's version if that is installed. Returns whether the source can work. */
  start?(version: string | undefined): boolean
  /** By the name that the library declares. One of them calls `hooked` if the library is as expected. */
  taps?: Record<string, Tap>
}

export function reportSource(status: EventPayloads['source.status']): void {
  log()?.emit(nobody('IF'), 'source.status', status)
}
