import { useEventListener, useSessionStorage } from '@vueuse/core'
import { defineStore } from 'pinia'
import { computed, ref } from 'vue'
import { useLoggerStore } from './logger'

export interface ForwardingForm {
  url: string
  serviceName: string
  headers: string
}

const HEADER_LINE = /^([^:=]+)[:=](.*)$/

/** The lines of the headers field as pairs; one that is no header comes back as it is. */
export function headerLines(text: string): ([name: string, value: string] | string)[] {
  const lines = text.split('\n').filter((line) => line.trim())
  return lines.map((line) => {
    const [, name, value] = HEADER_LINE.exec(line.trim()) ?? []
    return name ? [name.trim(), value.trim()] : line
  })
}

/** Forwarding as set from the dashboard. It may hold a credential, so it lasts only as long as the tab. */
export const useForwardingStore = defineStore('forwarding', () => {
  const logger = useLoggerStore()
  const form: ForwardingForm = { url: '', serviceName: '', headers: '' }
  const saved = useSessionStorage(
    'frontcpu.forwarding',
    { on: false, left: false, ...form },
    { mergeDefaults: true, writeDefaults: false, flush: 'sync' },
  )

  const atStop = ref<{ dropped: number; unanswered: number }>()

  /** Throws at a mistake, and has then changed nothing. */
  function start({ url, serviceName, headers }: ForwardingForm): void {
    const pairs = headerLines(headers).filter((line) => typeof line !== 'string')
    logger.client.forward({
      url: url.trim(),
      serviceName: serviceName.trim(),
      headers: Object.fromEntries(pairs),
    })
    atStop.value = undefined
    saved.value = { on: true, left: false, url, serviceName, headers }
  }

  function stop(): void {
    const { queued = 0, unanswered = 0 } = logger.status?.forwarding ?? {}
    atStop.value = { dropped: queued - unanswered, unanswered }
    logger.client.forward(null)
    saved.value = { ...saved.value, on: false }
  }

  // A duplicated tab inherits the settings from a page that has not left, and that forwards for every tab already.
  if (saved.value.on && saved.value.left) start(saved.value)
  else saved.value.on = false
  useEventListener(
    ['pagehide', 'pageshow'],
    ({ type }) => saved.value.on && (saved.value.left = type === 'pagehide'),
  )

  return {
    saved,
    status: computed(() => logger.status?.forwarding),
    writerStatus: computed(() => logger.status?.writerForwarding),
    atStop,
    dialogOpen: ref(false),
    start,
    stop,
  }
})
