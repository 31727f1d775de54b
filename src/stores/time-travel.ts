import { useRafFn, watchDebounced } from '@vueuse/core'
import { computed, onScopeDispose, ref, watch } from 'vue'
import type { TimeRange } from '../recording/scope'
import { useLoggerStore } from './logger'
import { usePacedQuestion } from './paced-question'
import { definePanelStore } from './panel-store'
import { URL_DELAY_MS, useTimelineStore } from './timeline'
import { useUrlStore } from './url'

/** A frame that comes later than this, as in a hidden tab, does not make the playhead leap. */
const LONGEST_FRAME_MS = 250
/** The first step sets out this much early, so that it does not skip what happens at the departure. */
const MICROSECOND = 0.001

/** The playhead, and the pipeline's state under it. With no playhead, the state at the end of the view. */
export const useTimeTravelStore = definePanelStore('time-travel', () => {
  const logger = useLoggerStore()
  const timeline = useTimelineStore()
  const extent = computed(() => timeline.page.data?.extent)

  const url = useUrlStore()
  const fromUrl = computed(() =>
    Number.isFinite(Number(url.read('at'))) ? Number(url.read('at')) : undefined,
  )
  const playhead = ref(fromUrl.value)
  const direction = ref<-1 | 0 | 1>(0)
  const speed = ref(1)

  let written = fromUrl.value
  let writtenZoom: string | undefined
  let open = true
  onScopeDispose(() => (open = false))
  watch(fromUrl, (time) => time === written || (playhead.value = written = time))
  // With no time range, the view depends on how far a live recording had come. So a link to an instant carries it.
  const zoom = computed(() =>
    playhead.value === undefined || url.range || !timeline.view
      ? undefined
      : `${timeline.view.start}~${timeline.view.end}`,
  )
  watchDebounced(
    [playhead, zoom],
    ([time, zoom]) => {
      if (open) void url.write({ at: (written = time)?.toString(), zoom: (writtenZoom = zoom) }, 'replace')
    },
    { debounce: URL_DELAY_MS },
  )
  watch([() => url.read('zoom'), () => extent.value !== undefined], ([linked, isLoaded]) => {
    const [start, end] = (linked ?? '').split('~').map(Number)
    if (isLoaded && linked !== writtenZoom && start < end) timeline.holdAt({ start, end })
  })
  watch([playhead, () => extent.value !== undefined], ([time]) => {
    if (time === undefined || !extent.value) return
    // The URL may still name an instant of the recording that was open before.
    if (time < extent.value.start || time > extent.value.end) leave()
    else timeline.showInstant(time)
  })
  watch(
    () => logger.recordingId,
    (_, previous) => previous === undefined || leave(),
  )

  const time = computed(() => {
    const { view, since = Infinity } = timeline
    return playhead.value ?? (extent.value && view && Math.min(view.end, since, extent.value.end))
  })
  const moment = usePacedQuestion('moment', () =>
    time.value === undefined ? undefined : { time: time.value },
  )

  /** Where travelling forwards begins: at the selected instruction if it starts in view. */
  function departure(view: TimeRange): number {
    const start = timeline.page.data?.selected?.start ?? NaN
    return start >= view.start && start <= view.end ? start : view.start
  }

  function moveTo(target: number): void {
    if (extent.value) playhead.value = Math.max(extent.value.start, Math.min(extent.value.end, target))
  }

  const frames = useRafFn(
    ({ delta }) => {
      const target = (playhead.value ?? 0) + Math.min(delta, LONGEST_FRAME_MS) * speed.value * direction.value
      moveTo(target)
      if (playhead.value !== target) direction.value = 0
    },
    { immediate: false },
  )
  watch(direction, (way) => (way === 0 ? frames.pause() : frames.resume()))

  function play(way: -1 | 0 | 1): void {
    if (!extent.value || !timeline.view) return
    const atItsEnd = playhead.value === (way > 0 ? extent.value.end : extent.value.start)
    if (way !== 0 && (playhead.value === undefined || atItsEnd))
      moveTo(way > 0 ? departure(timeline.view) : timeline.view.end)
    direction.value = way
  }

  function seek(target: number): void {
    direction.value = 0
    moveTo(target)
  }

  // Each step starts where the last one landed, however fast they are asked for.
  let stepping = Promise.resolve()
  function step(way: -1 | 1): void {
    direction.value = 0
    stepping = stepping.then(async () => {
      const from =
        playhead.value ?? (way > 0 ? timeline.view && departure(timeline.view) - MICROSECOND : time.value)
      if (from === undefined) return
      // If the logger cannot answer, the state below the timeline says why.
      moveTo(await logger.client.ask('step', { time: from, direction: way }).catch(() => from))
    })
  }

  function leave(): void {
    direction.value = 0
    playhead.value = undefined
  }

  return { playhead, time, direction, speed, moment, play, seek, step, leave }
})
