import { computed, shallowRef, watch } from 'vue'
import type { Side } from '../analysis/compare/compare'
import type { NamedPart, RecordingPart } from '../analysis/compare/sample'
import type { RecordingInfo } from '../logging/client/types'
import { rangeParameters } from '../ui/locations'
import { useFirstLook } from './first-look'
import { useLoggerStore } from './logger'
import { definePanelStore } from './panel-store'
import { useUrlStore } from './url'

export type SideName = 'before' | 'after'

const NAMED_PARTS: readonly NamedPart[] = [
  'all',
  'first-half',
  'second-half',
  'before-reload',
  'since-reload',
]
const HALF = { before: 'first-half', after: 'second-half' } as const

/** A name, or `start~end` in epoch milliseconds. */
function parsePart(text: string | undefined): RecordingPart | undefined {
  const [start, end] = (text ?? '').split('~').map(Number)
  return NAMED_PARTS.find((name) => name === text) ?? (start <= end ? { start, end } : undefined)
}

const printPart = (part: RecordingPart): string =>
  typeof part === 'string' ? part : Object.values(rangeParameters(part)).join('~')

/** The two sides live in the URL as `before`, `beforePart`, `after` and `afterPart`. */
export const useCompareStore = definePanelStore('compare', () => {
  const url = useUrlStore()
  const logger = useLoggerStore()

  const sides = computed(() => {
    const recordingOf = (name: SideName): string | undefined => url.read(name) ?? logger.recordingId
    const isOneRecording = recordingOf('before') === recordingOf('after')
    const side = (name: SideName): Side => ({
      recording: recordingOf(name),
      part: parsePart(url.read(`${name}Part`)) ?? (isOneRecording ? HALF[name] : 'all'),
    })
    return { before: side('before'), after: side('after') }
  })

  const recordings = shallowRef<RecordingInfo[]>([])
  async function listRecordings(): Promise<void> {
    // Without the list the open recording can still be compared with itself.
    recordings.value = await logger.client.recordings
      .list()
      .catch(() => (logger.recording ? [logger.recording] : []))
  }
  watch(() => logger.recordingId, listRecordings, { immediate: true })

  // It does not follow a live recording: testing again and again would sooner or later mark mere noise.
  const comparison = useFirstLook('compare', () => sides.value, {
    live: false,
    // Only the open recording gets a first look, since any other would be read from storage twice.
    isQuick: () => Object.values(sides.value).every(({ recording }) => recording === logger.recordingId),
  })

  return {
    sides,
    recordings,
    comparison,
    parts: NAMED_PARTS,
    setRecording: (name: SideName, id: string) => url.write({ [name]: id, [`${name}Part`]: undefined }),
    setPart: (name: SideName, part: RecordingPart) => url.write({ [`${name}Part`]: printPart(part) }),
    swap() {
      const { before, after } = sides.value
      return url.write({
        before: after.recording,
        beforePart: printPart(after.part),
        after: before.recording,
        afterPart: printPart(before.part),
      })
    },
    refresh() {
      comparison.value.refresh()
      return listRecordings()
    },
  }
})
