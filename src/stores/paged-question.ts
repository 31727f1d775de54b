import { computed, markRaw, ref, shallowRef, watch } from 'vue'
import type { Answer, QuestionArguments, QuestionName } from '../logging/questions'
import type { Scope } from '../recording/scope'
import type { PagedRows } from '../ui/asked'
import { useExtentStore } from './extent'
import { useLoggerStore } from './logger'
import { type Question, useQuestion } from './question'

const STEP = 50

type PagedName = {
  [Name in QuestionName]: Answer<Name> extends { total: number; rows: readonly unknown[] } ? Name : never
}[QuestionName]
type RowOf<Name extends QuestionName> = Answer<Name> extends { rows: readonly (infer Row)[] } ? Row : never
type Unpaged<Args> = Args extends unknown ? Omit<Args, 'offset' | 'limit'> : never
type PagedScope = Scope & { offset: number; limit: number }

export interface PagedQuestion<Name extends QuestionName> extends PagedRows<RowOf<Name>> {
  /** The page on screen, for its loading and error states and whatever else the answer holds. */
  readonly page: Question<Name>
}

/**
 * Feeds a VirtualTable from a question that takes `{range, offset, limit}` and answers `{total, rows}`.
 * A live list is asked for up to a fixed instant, which stands still while the user holds the list.
 */
export function usePagedQuestion<Name extends PagedName>(
  name: Name,
  args: () => Unpaged<QuestionArguments<Name>> | undefined,
): PagedQuestion<Name> {
  const logger = useLoggerStore()
  const recording = useExtentStore()
  const identity = computed(() => `${logger.recordingId} ${JSON.stringify(args())}`)
  const offset = ref(0)
  const limit = ref(STEP * 3)
  const held = ref(false)
  const heldRange = shallowRef<Scope['range']>()

  // This is not reactive, since time moving on is a live refresh and not a new question.
  let extent = recording.extent
  watch(
    () => recording.extent,
    (latest) => (extent = latest),
    { flush: 'sync' },
  )

  function paged(page: Partial<PagedScope>): QuestionArguments<Name> | undefined {
    const asked = args() as Scope | undefined
    return asked && ({ ...asked, ...page } as QuestionArguments<Name>)
  }
  function rangeSoFar(): Scope['range'] {
    const range = (args() as Scope | undefined)?.range
    if (!logger.live || !extent) return range
    return range
      ? { start: range.start, end: Math.max(range.start, Math.min(range.end, extent.end)) }
      : extent
  }

  const frozen = computed(() => held.value || logger.paused)
  const page = useQuestion(
    name,
    () => paged({ offset: offset.value, limit: limit.value, range: heldRange.value ?? rangeSoFar() }),
    { live: () => !held.value || page.data === undefined },
  ) as ReturnType<typeof useQuestion<Name>>
  const latest = useQuestion(name, () =>
    held.value && logger.live ? paged({ offset: 0, limit: 0 }) : undefined,
  )
  const answered = (): PagedScope | undefined => page.answered as PagedScope | undefined
  const listOf = (answer: unknown): { total: number; rows: RowOf<Name>[] } =>
    (answer as { total: number; rows: RowOf<Name>[] } | undefined) ?? { total: 0, rows: [] }

  function catchUp(): void {
    heldRange.value = frozen.value ? rangeSoFar() : undefined
    page.refresh()
  }
  watch(frozen, (now) => (heldRange.value = now ? (answered()?.range ?? rangeSoFar()) : undefined))
  watch(identity, () => {
    offset.value = 0
    heldRange.value = frozen.value ? rangeSoFar() : undefined
  })

  return markRaw({
    page,
    get total() {
      return listOf(page.data).total
    },
    get fresh() {
      return latest.loading || page.loading
        ? 0
        : Math.max(0, listOf(latest.data).total - listOf(page.data).total)
    },
    get identity() {
      return identity.value
    },
    rowAt: (index) => listOf(page.data).rows[index - (answered()?.offset ?? 0)],
    show(first, last) {
      offset.value = Math.max(0, Math.floor(first / STEP) - 1) * STEP
      limit.value = Math.max(3, Math.ceil((last - first) / STEP) + 3) * STEP
    },
    hold: (now) => void (held.value = now),
    catchUp,
  })
}
