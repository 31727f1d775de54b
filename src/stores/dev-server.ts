import { useSessionStorage } from '@vueuse/core'
import type { LoggerClient } from '../logging/client/types'
import { readPageSettings } from '../ui/page-settings'

// The token is not kept in localStorage, which the app's own pages share.
const TOKEN_KEY = 'frontcpu:token'

/** Moves the token from the printed address, `#token=…`, to where a reload finds it. False if there is none. */
function takeToken(): boolean {
  const token = /^#token=([\w-]*)/.exec(location.hash)?.[1]
  if (token === undefined) return false
  useSessionStorage(TOKEN_KEY, '', { flush: 'sync' }).value = token
  history.replaceState(history.state, '', '#/')
  return true
}

const storedToken = (): string | undefined =>
  useSessionStorage(TOKEN_KEY, '', { writeDefaults: false }).value || undefined

/** The dev server keeps other browsers' recordings, but this tab may not read them. */
export const lacksToken = (): boolean => readPageSettings().relay !== undefined && !storedToken()

/** Under a dev server, lists its recordings too. Call it before the router reads the fragment. */
export function connectDevServer(client: LoggerClient): void {
  const { relay } = readPageSettings()
  if (relay === undefined) return
  takeToken()
  client.useServer({ url: new URL(relay, location.href).href, token: storedToken() })
  // Pasting the address into a tab that shows the dashboard loads nothing.
  addEventListener('popstate', () => takeToken() && location.reload())
}
