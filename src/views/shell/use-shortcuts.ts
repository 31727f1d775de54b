import { useEventListener } from '@vueuse/core'
import { useRoute, useRouter } from 'vue-router'
import { useFilesStore } from '../../stores/files'
import { useLoggerStore } from '../../stores/logger'
import { useUrlStore } from '../../stores/url'
import { isTyping } from '../../ui/keys'
import { panelLocation } from '../../ui/locations'
import { useTheme } from '../../ui/theme'
import { usePanels } from './use-panels'

/** The keys that work everywhere. A panel keeps a key for itself by calling `preventDefault`. */
export function useShortcuts(showHelp: () => void): void {
  const route = useRoute()
  const router = useRouter()
  const logger = useLoggerStore()
  const url = useUrlStore()
  const { tabs } = usePanels()
  const goTo = (panel: string): Promise<unknown> => router.push(panelLocation(route.query, panel))

  async function search(): Promise<void> {
    if (route.name !== 'query') await Promise.all([goTo('query'), import('../QueryView.vue')])
    requestAnimationFrame(() => document.querySelector<HTMLElement>('[aria-keyshortcuts="/"]')?.focus())
  }

  const actions = new Map<string, () => unknown>([
    ['?', showHelp],
    ['/', search],
    ['p', () => (logger.paused = logger.live && !logger.paused)],
    ['i', useFilesStore().pick],
    ['t', useTheme().toggle],
    [
      'Escape',
      () => (url.instruction ? url.openInstruction(undefined) : url.range && url.setRange(undefined)),
    ],
  ])

  useEventListener('keydown', (event) => {
    const panel = /^[1-9]$/.test(event.key) && tabs.value.flat()[Number(event.key) - 1]
    const action = panel ? () => goTo(panel) : actions.get(event.key)
    if (
      !action ||
      event.defaultPrevented ||
      event.ctrlKey ||
      event.metaKey ||
      event.altKey ||
      isTyping(event)
    )
      return
    event.preventDefault()
    action()
  })
}
