import { StorageSerializers, useEventListener, useMediaQuery, useSessionStorage } from '@vueuse/core'
import { defineStore } from 'pinia'
import { computed, ref, type Ref, shallowRef, watch } from 'vue'
import { useRouter } from 'vue-router'
import { ambientSink, type EventSink } from '../capture/event-sink'
import type { BoardEdits, Demo, DemoSettings, DemoState, GenerateOptions } from '../demo'
import { t } from '../ui/i18n'
import type { RecordingInfo } from '../logging/client/types'
import { formatCount } from '../ui/format'
import { isUnnamed, readPageSettings } from '../ui/page-settings'
import { useLoggerStore } from './logger'
import { useTasksStore } from './tasks'
import { useUrlStore } from './url'

/** The page's recorder, for as long as `isOpen` says so. */
function gatedSink(isOpen: () => boolean): EventSink {
  return {
    get enabled() {
      return isOpen() && (ambientSink()?.enabled ?? false)
    },
    record: (event, at) => void (isOpen() && ambientSink()?.record(event, at)),
    beforeFlush: (drain) => ambientSink()?.beforeFlush?.(drain) ?? (() => {}),
  }
}

const keptInTab = <Value>(key: string): Ref<Value | null> =>
  useSessionStorage<Value | null>(key, null, {
    serializer: StorageSerializers.object,
    listenToStorageChanges: false,
    shallow: true,
    flush: 'sync',
  })

/** Runs the demo, and sees to it that its events go only into a recording that is labelled simulated. */
export const useDemoStore = defineStore('demo', () => {
  const logger = useLoggerStore()
  const tasks = useTasksStore()
  const url = useUrlStore()
  const router = useRouter()
  const { recordings } = logger.client
  const page = readPageSettings()

  const board = shallowRef<Demo>()
  const state = shallowRef<DemoState>()
  /** Aborted when this tab moves on to another recording of its own, which ends all that wrote to the last. */
  let tenancy = new AbortController()
  const firstTenancy = tenancy

  const roomy = useMediaQuery('(min-width: 1180px)')
  const wanted = ref<boolean>()
  const switching = ref(false)
  /** What was last chosen on the board, which a reload goes on with. */
  const chosen = keptInTab<Partial<DemoSettings>>('frontcpu:demo')
  const edits = keptInTab<BoardEdits>('frontcpu:demo-edits')
  const stopped = keptInTab<boolean>('frontcpu:demo-stopped')
  useEventListener('pagehide', () => board.value && (edits.value = board.value.getEdits()))
  /** What was just chosen. It shows at once, though the board takes a while to follow. */
  const asked = shallowRef<{ settings: Partial<DemoSettings>; run: boolean }>()
  const isDemoOpen = computed(() => Boolean(logger.recording?.own && logger.recording.simulated))
  const boardShown = computed(
    () => wanted.value ?? (roomy.value && isDemoOpen.value && (board.value !== undefined || switching.value)),
  )
  watch(isDemoOpen, (open) => !open && wanted.value && (wanted.value = undefined))

  function leave(): void {
    const kept = board.value?.getEdits() ?? edits.value
    edits.value = kept && { ...kept, whole: undefined }
    board.value?.reset()
    board.value = state.value = undefined
    tenancy.abort(new Error('This tab has started another recording.'))
    tenancy = new AbortController()
  }

  // Whoever gives this tab a new recording, the demo must let go before the first event could land in it.
  const { create, remove } = recordings
  const ownRecording = async (): Promise<RecordingInfo | undefined> =>
    (await recordings.list()).find(({ own }) => own)
  recordings.create = (...args) => {
    leave()
    return create.apply(recordings, args)
  }
  recordings.remove = async (id) => {
    if (id === (await ownRecording())?.id) leave()
    return remove.call(recordings, id)
  }

  const newRecording = (name: string): Promise<unknown> => recordings.create(name, { simulated: true })

  /** Makes this tab's recording one that the demo may write to. Unasked, it never leaves a user's events for that. */
  async function claimRecording(byItself: boolean): Promise<boolean> {
    const own = await ownRecording()
    const name = t('demo.recording')
    await router.isReady()
    // A link to another recording was opened to read that one.
    const isLinked = !own?.simulated && url.recording !== undefined && url.recording !== own?.id
    if (byItself && (isLinked || tenancy !== firstTenancy)) return false
    if (!own || (!own.simulated && own.events > 0)) {
      if (!byItself) await newRecording(name)
      return !byItself
    }
    if (!own.simulated)
      await recordings.update(own.id, { simulated: true, name: isUnnamed(own) ? name : own.name })
    if (!byItself) await recordings.open(own.id)
    return true
  }

  async function begin(
    settings: Partial<DemoSettings> | undefined,
    byItself: boolean,
    run = true,
  ): Promise<void> {
    const { Demo, resolveSettings } = await import('../demo')
    resolveSettings(settings)
    if ((await claimRecording(byItself)) && (!byItself || tenancy === firstTenancy))
      setUp(Demo, settings, run)
  }

  function setUp(Board: typeof Demo, settings: Partial<DemoSettings> | undefined, run: boolean): void {
    if (!board.value) {
      const { signal } = tenancy
      board.value = new Board({ sink: gatedSink(() => !signal.aborted), edits: edits.value ?? undefined })
      board.value.subscribe((latest) => !signal.aborted && (state.value = latest))
    }
    stopped.value = !run
    if (run) board.value.start(settings)
    else board.value.configure(settings)
  }

  /** Another scenario gets an empty recording, or the panels would answer for a mix of the two. */
  async function choose(settings: Partial<DemoSettings>, run: boolean): Promise<void> {
    const { Demo, resolveSettings } = await import('../demo')
    const next = resolveSettings(settings)
    const last = (state.value?.settings ?? chosen.value)?.scenario
    chosen.value = next
    if (last === undefined || last === next.scenario) return begin(next, false, run)
    // The board is made anew, and must not leave the screen meanwhile.
    switching.value = true
    try {
      const name = t('demo.ofScenario', { scenario: t(`demo.scenario.${next.scenario}`) })
      await logger.client.flush()
      const own = await ownRecording()
      if (own?.simulated && own.events === 0) {
        await recordings.update(own.id, { name })
        await begin(next, false, run)
      } else {
        await newRecording(name)
        setUp(Demo, next, run)
      }
    } finally {
      switching.value = false
    }
  }

  // Starting takes a while, and a stop that is called meanwhile must still come after it.
  let queue: Promise<unknown> = logger.client.ready
  function inTurn<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    const result = queue.then(work)
    queue = result.catch(() => {})
    return result
  }

  async function ask(settings: Partial<DemoSettings>, run: boolean): Promise<void> {
    const mine = (asked.value = { settings, run })
    await inTurn(() => choose(settings, run)).finally(() => asked.value === mine && (asked.value = undefined))
  }

  async function fill(options: Omit<GenerateOptions, 'sink'>): Promise<void> {
    const demo = await import('../demo')
    demo.checkGenerateOptions(options)
    const count = formatCount(options.events)
    await newRecording(
      t('demo.generated', { count, scenario: t(`demo.scenario.${options.scenario ?? 'steady'}`) }),
    )
    const owned = tenancy.signal
    await tasks.track('generate', count, ({ signal, onProgress }) =>
      demo.generate({
        ...options,
        sink: gatedSink(() => !owned.aborted),
        signal: AbortSignal.any([signal, owned]),
        onProgress({ events, total }) {
          onProgress(events / total)
          return logger.client.backPressure()
        },
      }),
    )
    await logger.client.flush()
  }

  return {
    /** The demo is not offered in the dashboard of a watched app. */
    offered: !page.watch,
    board,
    state,
    settings: computed(() => asked.value?.settings ?? state.value?.settings ?? chosen.value ?? {}),
    running: computed(() => asked.value?.run ?? state.value?.running ?? false),
    boardShown,
    roomy,
    toggleBoard: () => void (wanted.value = !boardShown.value),
    startByItself: () => inTurn(() => begin(chosen.value ?? undefined, true, !stopped.value)),
    choose: ask,
    // Once a scenario has been chosen on the board, the recording bears its name.
    start: (settings: Partial<DemoSettings> = {}) =>
      inTurn(() => (chosen.value ? choose(settings, true) : begin(settings, false))),
    stop(): Promise<void> {
      board.value?.stop()
      return inTurn(() => {
        stopped.value = true
        board.value?.stop()
      })
    },
    generate: (options: Omit<GenerateOptions, 'sink'>) => inTurn(() => fill(options)),
  }
})
