// What is being provoked. It is kept in localStorage, which the app's tabs and the dashboard's share.
import { PROVOKE_MODES, type ProvokeSettings } from '../../model/app-events'
import { pageWide } from '../../model/page-wide'
import { replaceMethod } from '../patches'

const KEY = 'frontcpu.provoke'
const CHANGED_HERE = 'frontcpu:provoke'

interface Stored {
  settings: ProvokeSettings
  /** It came from the plugin's option, and goes when that does. */
  configured?: true
  project?: string
}

/** Another project may be served at this origin later, and must not be provoked for this one's sake. */
export const provokeScope = /* @__PURE__ */ pageWide('provoke-scope', (): Pick<Stored, 'project'> => ({}))

/** A copy, or a TypeError that names what is wrong. */
export function checkedProvokeSettings(given: unknown): ProvokeSettings | null {
  if (given === null || given === undefined) return null
  const refuse = (reason: string): never => {
    throw new TypeError(`provoke: ${reason}.`)
  }
  if (typeof given !== 'object') refuse("give it settings such as { mode: 'reorder' }, or null to stop")
  const { mode, match, seed, ...rest } = given as ProvokeSettings
  const [unknown] = Object.keys(rest)
  if (unknown) refuse(`"${unknown}" is not a setting; they are mode, match and seed`)
  if (!PROVOKE_MODES.includes(mode)) refuse(`mode must be one of ${PROVOKE_MODES.join(', ')}, not "${mode}"`)
  if (match !== undefined && typeof match !== 'string') refuse("match must be a glob such as 'GET /search*'")
  if (seed !== undefined && !Number.isInteger(seed)) refuse('seed must be a whole number')
  return { mode, ...(match && { match }), ...(seed !== undefined && { seed }) }
}

export function storedProvoke(): Stored | undefined {
  try {
    const stored = JSON.parse(localStorage.getItem(KEY) ?? '') as Stored
    const settings = checkedProvokeSettings(stored.settings)
    const isOurs = settings && stored.project === provokeScope().project
    return isOurs ? { settings, configured: stored.configured } : undefined
  } catch {
    return undefined
  }
}

export function readProvoke(): ProvokeSettings | null {
  return storedProvoke()?.settings ?? null
}

/** Sets it for every tab of this origin. Returns false where storage is refused, so that only this tab knows. */
export function writeProvoke(given: ProvokeSettings | null, configured?: true): boolean {
  const settings = checkedProvokeSettings(given)
  let isStored = true
  try {
    if (settings) localStorage.setItem(KEY, JSON.stringify({ settings, configured, ...provokeScope() }))
    else localStorage.removeItem(KEY)
  } catch {
    isStored = false
  }
  dispatchEvent(new CustomEvent(CHANGED_HERE, { detail: settings }))
  return isStored
}

/** Calls back for a change made in any tab, this one included. Returns the undo. */
export function onProvokeChange(listener: (settings: ProvokeSettings | null) => void): () => void {
  const here = (event: Event): void => listener((event as CustomEvent<ProvokeSettings | null>).detail)
  const elsewhere = ({ key }: StorageEvent): void => {
    if (key === KEY || key === null) listener(readProvoke())
  }
  addEventListener(CHANGED_HERE, here)
  addEventListener('storage', elsewhere)
  // A tab gets no `storage` event for what it removes itself, as an app does when its user signs out.
  const undos = ['clear', 'removeItem'].map((name) =>
    replaceMethod(
      Storage.prototype,
      name,
      (original) =>
        function (...all) {
          const wasStored = readProvoke()
          original.apply(this, all)
          if (wasStored && !readProvoke()) listener(null)
        },
    ),
  )
  return () => {
    for (const undo of undos) undo()
    removeEventListener(CHANGED_HERE, here)
    removeEventListener('storage', elsewhere)
  }
}
