import { markRaw, ref, toValue, watch } from 'vue'
import type { Answer, QuestionArguments } from '../logging/questions'
import type { Asked } from '../ui/asked'
import { type QuestionOptions, useQuestion } from './question'

/** With `quick`, these answer from a bounded part of a large recording, and say so in `firstLook`. */
type QuickName = 'compare' | 'whatIf' | 'whatIfChoices'

/** Shows a quick answer at once, and the full one when it comes. A small recording is asked only once. */
export function useFirstLook<Name extends QuickName>(
  name: Name,
  args: () => QuestionArguments<Name>,
  { live = true, every, isQuick = () => true }: QuestionOptions & { isQuick?: () => boolean } = {},
): Asked<Answer<Name>> {
  const isLarge = ref(false)
  const quickly = (): QuestionArguments<Name> =>
    ({ ...(args() as object), quick: isQuick() }) as QuestionArguments<Name>
  const first = useQuestion(name, quickly, { live: () => toValue(live) && !isLarge.value, every })
  watch(
    () => first.data as Answer<QuickName> | undefined,
    (answer) => (isLarge.value = Boolean(answer?.firstLook)),
    { flush: 'sync' },
  )
  const full = useQuestion(name, () => (isLarge.value && !first.loading ? args() : undefined), {
    live,
    every,
  })
  const awaited = (): Asked<Answer<Name>> =>
    isLarge.value && !first.loading && !first.cancelled ? full : first
  return markRaw({
    get data() {
      return (awaited() === full && !full.loading ? full.data : undefined) ?? first.data
    },
    get loading() {
      return first.loading
    },
    get error() {
      return awaited().error
    },
    get cancelled() {
      return awaited().cancelled
    },
    get progress() {
      return awaited().progress
    },
    cancel: () => awaited().cancel(),
    refresh: () => first.refresh(),
  })
}
