import { until, useEventListener, useIntervalFn } from '@vueuse/core'
import { defineStore } from 'pinia'
import { computed, ref, shallowRef, watch } from 'vue'
import { useRouter } from 'vue-router'
import type { RecordingInfo } from '../logging/client/types'
import { readPageSettings } from '../ui/page-settings'
import { useLoggerStore } from './logger'
import { useTasksStore } from './tasks'
import { useUrlStore } from './url'

const FOLLOW_EVERY_MS = 1000

/** Keeps the URL and the logger agreed on which recording is open, whichever of them changes first. */
export const useOpenRecordingStore = defineStore('open-recording', () => {
  const logger = useLoggerStore()
  const url = useUrlStore()
  const tasks = useTasksStore()
  const route = useRouter().currentRoute
  const { recordings } = logger.client
  const watching = readPageSettings().watch

  const all = shallowRef<RecordingInfo[]>([])
  const opening = ref(url.recording !== undefined)
  let turn = 0
  let typed = false
  let isRewriting = false
  let openingId: string | undefined
  /** The recording that is in the URL only for the sake of a selection. */
  let implied: string | undefined

  /** The URL parameters that mean something only in one recording. */
  const selection = computed(() =>
    Object.keys(route.value.query).filter((name) => name !== 'recording' && name !== 'q'),
  )
  const hasSelection = computed(() => selection.value.length > 0 || route.value.name === 'instruction')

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
      if (mine === turn) await show(logger.recording, 'replace')
    } finally {
      if (mine === turn) {
        openingId = undefined
        opening.value = false
      }
    }
  }

  /** The selection is dropped, since it was made in another recording. */
  function showInUrl(recording: string | undefined, history?: 'push' | 'replace'): Promise<void> {
    typed = false
    implied = undefined
    return url.write(
      { ...Object.fromEntries(selection.value.map((name) => [name, undefined])), recording },
      history,
    )
  }

  /** This tab's own recording goes unnamed. When watching it is empty, and stands for "none yet". */
  function show(recording: RecordingInfo | undefined, history?: 'push' | 'replace'): Promise<void> {
    const isUsual = recording?.own && (!watching || (recording.events === 0 && !recording.simulated))
    return showInUrl(isUsual ? undefined : recording?.id, history)
  }

  watch(
    () => logger.recording,
    async (recording, previous) => {
      if (!recording || recording.id === previous?.id) return
      if (!previous) return followUrl()
      if (openingId !== undefined) return
      if (previous.own && recording.own && !url.recording) {
        // The entry that Back returns to must name its recording, which is no longer the tab's own.
        isRewriting = true
        await url.write({ recording: previous.id }, 'replace')
        isRewriting = false
      }
      await show(logger.recording)
    },
    { immediate: true },
  )

  // A route typed by hand names no recording, and means the one that is open. After Back, no name means the usual one.
  useEventListener('popstate', ({ state }) => (typed = state === null))
  watch(
    () => url.recording,
    (recording, previous) => {
      if (isRewriting) return
      if (typed && recording === undefined) void url.write({ recording: previous }, 'replace')
      else if (logger.recordingId !== undefined) void followUrl()
      typed = false
    },
  )

  // A link to a selection must show the same in a new tab, where the usual recording is another.
  watch([hasSelection, () => url.recording], ([has, named], [, wasNamed]) => {
    const { recording } = logger
    if (has && !named && !wasNamed && recording?.events)
      void url.write({ recording: (implied = recording.id) }, 'replace')
    else if (!has && named && named === implied) void showInUrl(undefined, 'replace')
  })

  // Someone who has paused, or is reading one instruction, is not taken to another tab's recording.
  const isReading = (): boolean => logger.paused || url.instruction !== undefined || url.range !== undefined
  if (watching) {
    useIntervalFn(() => {
      if (logger.recordingId && !url.recording && !opening.value && !isReading()) void followUrl()
    }, FOLLOW_EVERY_MS)
  }

  const pick = (recording?: Pick<RecordingInfo, 'id' | 'own'>): Promise<void> =>
    showInUrl(recording?.own && !watching ? undefined : recording?.id)

  return { all, opening, watching, refresh, pick }
})
