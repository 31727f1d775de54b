import { pageWide } from '../../../model/page-wide'
import { nobody } from '../../../capture/event-owner'
import { log } from '../../../capture/page-log'
import {
  checkedProvokeSettings,
  onProvokeChange,
  storedProvoke,
  writeProvoke,
} from '../../../capture/provoke/settings'
import type { ProvokeSettings } from '../../../model/app-events'
import { showBadge } from './badge'
import { provoking } from './provocation'
import { SettingsProvoker } from './provoker'

interface Control {
  users: number
  stopListening?: () => void
  hideBadge?: () => void
  /** A test decides, so nothing is stored or shown that its assertions could meet. */
  isUnderTest?: true
}

const control = /* @__PURE__ */ pageWide<Control>('provoke-control', () => ({ users: 0 }))

function apply(settings: ProvokeSettings | null): void {
  const state = provoking()
  if (!settings && !state.provoker) return
  state.provoker = settings ? new SettingsProvoker(settings) : undefined
  for (const letGo of [...state.held]) letGo()
  log()?.emit(nobody('EX'), 'provoke.changed', { settings })
  control().hideBadge?.()
  if (settings && !control().isUnderTest) control().hideBadge = showBadge(settings)
}

function offer(provoke: (settings: ProvokeSettings | null) => void): void {
  Object.assign(window.frontcpu ?? {}, { provoke })
}

/** An app's bundler writes the value in. Where there is no bundler, there is no production build. */
function isProduction(): boolean {
  try {
    return process.env.NODE_ENV === 'production'
  } catch {
    return false
  }
}

/**
 * Sets `window.frontcpu.provoke`, and follows what the console and the dashboard ask for. `configured` holds
 * wherever they have asked for nothing. Call it once the logger has started. Returns the undo.
 */
export function startProvoking(configured?: ProvokeSettings | null): () => void {
  const settings = checkedProvokeSettings(configured)
  const state = control()
  if (state.isUnderTest) {
    if (!provoking().provoker) apply(settings)
    offerUnderTest()
    return () => undefined
  }
  if (isProduction()) {
    offer(() => console.warn('[frontcpu] A production build is never provoked.'))
    return () => undefined
  }

  const stored = storedProvoke()
  const isFirst = state.users++ === 0
  if (isFirst) state.stopListening = onProvokeChange(apply)
  if (stored && !stored.configured) {
    if (isFirst) apply(stored.settings)
  } else if (settings || (stored && isFirst)) writeProvoke(settings, true)
  offer((given) => void writeProvoke(given))

  let isStopped = false
  return () => {
    if (isStopped) return
    isStopped = true
    if (--state.users > 0) return
    state.stopListening?.()
    apply(null)
  }
}

/** For the recorder that a test injects, into whichever build it is run against. */
export function provokeUnderTest(settings: ProvokeSettings | null): void {
  control().isUnderTest = true
  apply(settings)
}

export function offerUnderTest(): void {
  offer((given) => apply(checkedProvokeSettings(given)))
}
