import type { RelayTarget } from '../../logging/relay/wire'

export interface DevServerOptions {
  /** For `startRecording`. Absent if the server keeps no recordings. */
  relay?: RelayTarget
  dock: 'auto' | boolean
  dashboard: string
}
