import { ref, watch, type Ref } from 'vue'
import { useLoggerStore } from './logger'
import { useQuestion, type Question } from './question'

/** An echo from the server may come this long after the end. */
const LATE_EVENTS_MS = 10_000

interface OpenInstruction {
  detail: Question<'instruction'>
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
  // Once nothing more can come, the figures that someone is reading stay as they are.
  const mayChange = ref(true)
  const detail = useQuestion('instruction', () => ({ id: id() }), { live: mayChange })
  watch(
    () => detail.data?.diagnosis,
    (diagnosis) => {
      mayChange.value =
        !diagnosis || diagnosis.stuck !== null || Date.now() - diagnosis.instruction.end < LATE_EVENTS_MS
    },
  )
  return {
    detail,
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
