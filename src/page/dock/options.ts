import type { RelayTarget } from '../../logging/relay/wire'

/** What the dev server tells its pages. */
export interface DevServerOptions {
  /** For `startRecording`. Absent if the server keeps no recordings. */
  relay?: RelayTarget
  dock: 'auto' | boolean
  /** The dashboard's path. */
  dashboard: string
}
