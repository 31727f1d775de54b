// Built as one classic script, which the plugin puts ahead of all of the app's own.
import { pageWide } from '../model/page-wide'
import { traceCauses } from '../capture/causes/runtime'
import { provokeScope } from '../capture/provoke/settings'
import { reportSource } from '../capture/source'
import { pinClock } from '../model/clock'
import { attachSources, type LibraryVersions } from './attach-sources'
import { locateByCallLines, locateBySites } from './call-lines'
import { startRecording, type StartRecordingOptions } from './start-recording'

export interface WatchAppSettings {
  recording: StartRecordingOptions
  project: string
  causes: boolean
  base: string
  versions: LibraryVersions
}

const page = /* @__PURE__ */ pageWide('watched-app', () => ({ isWatched: false }))

export default function watchApp({ recording, project, causes, base, versions }: WatchAppSettings): void {
  // A worker may load Vite's client, and a page may be given this script in two ways.
  if (typeof window !== 'object' || page().isWatched) return
  page().isWatched = true
  pinClock()
  if (causes) locateBySites(base)
  else locateByCallLines()
  provokeScope().project = project
  startRecording(recording)
  if (causes) traceCauses()
  reportSource({ source: 'causes', hooked: causes, reason: causes ? undefined : 'transform' })
  attachSources(versions, causes)
}
