import {
  onScopeDispose,
  shallowReactive,
  toValue,
  watch,
  type MaybeRefOrGetter,
  type ShallowReactive,
} from 'vue'
import type { Answer, QuestionArguments, QuestionName } from '../logging/questions'
import type { Asked } from '../ui/asked'
import { messageOf } from '../model/errors'
import { useLoggerStore } from './logger'

const SHORTEST_GAP_MS = 100
/** After a slow answer the worker rests this many times as long, which leaves it free to record. */
const REST_FACTOR = 4

export interface QuestionOptions {
  live?: MaybeRefOrGetter<boolean>
  /** The least time between live refreshes, in milliseconds. */
  every?: number
}

export interface Question<Name extends QuestionName> extends Asked<Answer<Name>> {
  readonly answered: QuestionArguments<Name> | undefined
}

type Writable<Shape> = { -readonly [Key in keyof Shape]: Shape[Key] }

/**
 * Keeps the answer to a question current for as long as the calling store or component lives.
 * `args` returns plain data, not reactive proxies, or `undefined` while there is nothing to ask.
 */
export function useQuestion<Name extends QuestionName>(
  name: Name,
  args: () => QuestionArguments<Name> | undefined,
  { live = true, every = 500 }: QuestionOptions = {},
): ShallowReactive<Question<Name>> {
  const logger = useLoggerStore()
  let running: AbortController | undefined
  let timer: ReturnType<typeof setTimeout> | undefined
  let askedAt = -Infinity
  let restUntil = 0
  let outdated = false

  const state = shallowReactive<Writable<Question<Name>>>({
    data: undefined,
    answered: undefined,
    loading: false,
    error: undefined,
    cancelled: false,
    progress: undefined,
    refresh: restart,
    cancel() {
      stop()
      Object.assign(state, { loading: false, cancelled: true, progress: undefined })
    },
  })

  function stop(): void {
    running?.abort()
    clearTimeout(timer)
    running = timer = undefined
  }

  function askAt(time: number): void {
    const delay = time - performance.now()
    if (delay > 0) timer = setTimeout(ask, delay)
    else void ask()
  }

  async function ask(): Promise<void> {
    timer = undefined
    outdated = false
    const asked = args()
    if (asked === undefined || logger.recordingId === undefined) return
    const { signal } = (running = new AbortController())
    askedAt = performance.now()
    const onProgress = (fraction: number): void => {
      if (!signal.aborted && state.loading) state.progress = fraction
    }
    const outcome = await logger.client.ask(name, asked, { signal, onProgress }).then(
      (data) => ({ data, answered: asked, error: undefined }),
      (error: unknown) => ({ data: undefined, answered: undefined, error: messageOf(error) }),
    )
    if (signal.aborted) return
    running = undefined
    const now = performance.now()
    restUntil = Math.max(askedAt + Math.max(every, SHORTEST_GAP_MS), now + (now - askedAt) * REST_FACTOR)
    const wasLoading = state.loading
    // A refresh that set out before the user paused or took hold must not move what they are reading.
    if (wasLoading || following()) Object.assign(state, outcome, { loading: false, progress: undefined })
    if (outdated) follow()
  }

  function restart(): void {
    stop()
    const loading = args() !== undefined
    Object.assign(state, { loading, error: undefined, cancelled: false, progress: undefined })
    if (loading) askAt(askedAt + SHORTEST_GAP_MS)
    else Object.assign(state, { data: undefined, answered: undefined })
  }

  const following = (): boolean => toValue(live) && !logger.paused && !state.cancelled

  function follow(): void {
    outdated = true
    if (following() && !running && timer === undefined) askAt(restUntil)
  }

  watch(
    [() => logger.recordingId, () => JSON.stringify(args())],
    ([recording], [previous]) => {
      if (recording !== previous) Object.assign(state, { data: undefined, answered: undefined })
      restart()
    },
    { immediate: true },
  )
  watch([() => logger.pulse, () => toValue(live)], follow)
  onScopeDispose(stop)
  return state
}
