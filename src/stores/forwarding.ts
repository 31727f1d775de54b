import { useSessionStorage } from '@vueuse/core'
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
    { on: false, ...form },
    { mergeDefaults: true, writeDefaults: false },
  )

  const droppedAtStop = ref(0)

  /** Throws at a mistake, and has then changed nothing. */
  function start({ url, serviceName, headers }: ForwardingForm): void {
    const pairs = headerLines(headers).filter((line) => typeof line !== 'string')
    logger.client.forward({
      url: url.trim(),
      serviceName: serviceName.trim(),
      headers: Object.fromEntries(pairs),
    })
    droppedAtStop.value = 0
    saved.value = { on: true, url, serviceName, headers }
  }

  function stop(): void {
    droppedAtStop.value = logger.status?.forwarding?.queued ?? 0
    logger.client.forward(null)
    saved.value = { ...saved.value, on: false }
  }

  if (saved.value.on) start(saved.value)

  return {
    saved,
    status: computed(() => logger.status?.forwarding),
    writerStatus: computed(() => logger.status?.writerForwarding),
    droppedAtStop,
    dialogOpen: ref(false),
    start,
    stop,
  }
})
