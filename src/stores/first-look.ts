import { computed, type ComputedRef, ref, toValue, watch } from 'vue'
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
): ComputedRef<Asked<Answer<Name>>> {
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
  return computed(() => {
    if (!isLarge.value || first.loading || first.cancelled) return { ...first }
    const data = (full.loading ? undefined : full.data) ?? first.data
    return { ...full, data, loading: false, refresh: first.refresh }
  })
}
