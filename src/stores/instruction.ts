import { ref, watch, type Ref } from 'vue'
import { useLoggerStore } from './logger'
import { useQuestion, type Question } from './question'

interface OpenInstruction {
  detail: Question<'instruction'>
  /** The event that replay has reached, and its fields. */
  event: Ref<number | undefined>
  eventFields: Question<'instructionEvent'>
  /** A recording of the instruction, its blockers and its correlation trace. */
  excerpt(): Promise<Blob>
}

/** Not a Pinia store, since the page and the side pane may each show an instruction at once. */
export function useInstruction(id: () => string): OpenInstruction {
  const { client } = useLoggerStore()
  const event = ref<number>()
  watch(id, () => (event.value = undefined), { flush: 'sync' })
  return {
    detail: useQuestion('instruction', () => ({ id: id() })),
    event,
    eventFields: useQuestion(
      'instructionEvent',
      () => (event.value === undefined ? undefined : { id: id(), index: event.value }),
      { live: false },
    ),
    async excerpt() {
      return client.exportFile('json', {
        instructionIds: await client.ask('relatedInstructions', { id: id() }),
      })
    },
  }
}
