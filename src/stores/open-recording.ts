import { until, useEventListener, useIntervalFn } from '@vueuse/core'
import { defineStore } from 'pinia'
import { ref, shallowRef, watch } from 'vue'
import type { RecordingInfo } from '../logging/client/types'
import { readPageSettings } from '../ui/page-settings'
import { useLoggerStore } from './logger'
import { useTasksStore } from './tasks'
import { useUrlStore } from './url'

const FOLLOW_EVERY_MS = 1000
const NO_SELECTION = { from: undefined, to: undefined, instruction: undefined }

/** Keeps the URL and the logger agreed on which recording is open, whichever of them changes first. */
export const useOpenRecordingStore = defineStore('open-recording', () => {
  const logger = useLoggerStore()
  const url = useUrlStore()
  const tasks = useTasksStore()
  const { recordings } = logger.client
  const watching = readPageSettings().watch

  const all = shallowRef<RecordingInfo[]>([])
  /** The recording that the URL names is not open yet, so the panels would show another. */
  const opening = ref(url.recording !== undefined)
  let turn = 0
  let typed = false
  let openingId: string | undefined

  async function refresh(): Promise<void> {
    all.value = await recordings.list()
  }

  /** With none in the URL: when watching, the app's newest live tab, or the last there was; else this tab's own. */
  async function usualRecording(): Promise<string | undefined> {
    await refresh()
    const own = all.value.find((each) => each.own)
    if (!watching) return own?.id
    const ofApp = all.value.filter((each) => !each.own && !each.format && !each.simulated && each.events > 0)
    const [newest] = ofApp.filter((each) => each.live).sort((a, b) => b.createdAt - a.createdAt)
    // A tab that reloads is not live for a moment.
    return (newest ?? ofApp.find(({ id }) => id === logger.recordingId) ?? ofApp.at(0) ?? own)?.id
  }

  async function followUrl(): Promise<void> {
    const mine = ++turn
    try {
      const id = url.recording ?? (await usualRecording())
      if (mine !== turn || id === undefined || id === (openingId ?? logger.recordingId)) return
      openingId = id
      opening.value = true
      const name = all.value.find((each) => each.id === id)?.name ?? id
      await tasks.track('open', name, (options) => recordings.open(id, options))
      await until(() => logger.recordingId).toBe(id, { timeout: 2000 })
    } catch {
      if (mine === turn) await showInUrl('replace')
    } finally {
      if (mine === turn) {
        openingId = undefined
        opening.value = false
      }
    }
  }

  function showInUrl(history: 'push' | 'replace'): Promise<void> {
    const recording = logger.recording?.own && !watching ? undefined : logger.recordingId
    typed = false
    return url.write({ ...NO_SELECTION, recording }, history)
  }

  watch(
    () => logger.recordingId,
    (id, previous) => {
      if (id === undefined) return
      if (previous === undefined) void followUrl()
      else if (openingId === undefined) void showInUrl('push')
    },
    { immediate: true },
  )

  // A route typed by hand names no recording, and means the one that is open. Going Back to none means none.
  useEventListener('popstate', ({ state }) => (typed = state === null))
  watch(
    () => url.recording,
    (recording, previous) => {
      if (typed && recording === undefined) void url.write({ recording: previous }, 'replace')
      else if (logger.recordingId !== undefined) void followUrl()
      typed = false
    },
  )

  // Someone who has paused, or is reading one instruction, is not taken to another tab's recording.
  const isReading = (): boolean => logger.paused || url.instruction !== undefined || url.range !== undefined
  if (watching) {
    useIntervalFn(() => {
      if (logger.recordingId && !url.recording && !opening.value && !isReading()) void followUrl()
    }, FOLLOW_EVERY_MS)
  }

  /** With nothing, goes back to the usual recording. */
  function pick(recording?: RecordingInfo): Promise<void> {
    typed = false
    return url.write({ ...NO_SELECTION, recording: recording?.own && !watching ? undefined : recording?.id })
  }

  return { all, opening, watching, refresh, pick }
})
