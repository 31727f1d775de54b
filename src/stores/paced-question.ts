import { shallowRef, watch } from 'vue'
import type { QuestionArguments, QuestionName } from '../logging/questions'
import { useQuestion, type Question, type QuestionOptions } from './question'

/**
 * For arguments that change with every frame of a gesture. `useQuestion` would drop each answer as stale;
 * this lets it arrive, and then asks with the latest arguments.
 */
export function usePacedQuestion<Name extends QuestionName>(
  name: Name,
  args: () => QuestionArguments<Name> | undefined,
  options?: QuestionOptions,
): Question<Name> {
  const asked = shallowRef(args())
  const question = useQuestion(name, () => asked.value, options)
  watch([args, () => question.loading], ([latest, loading]) => {
    if (!loading) asked.value = latest
  })
  return question
}
