import { mkdir, writeFile } from 'node:fs/promises'
import { dirname } from 'node:path'
import type { BrowserContext } from '@playwright/test'

/** The name of our database, and the start of each of our keys in localStorage. */
const OUR_NAME = /^frontcpu(?:$|[.:])/

const filtered = /* @__PURE__ */ new WeakSet<BrowserContext>()

type Named = { name: string }[]

/**
 * Leaves what FrontCPU has stored out of `storageState()`. Teams share that file and start every test from it,
 * so it must carry neither a recording nor the dashboard's token.
 */
export function keepOutOfSavedState(context: BrowserContext): void {
  if (filtered.has(context)) return
  filtered.add(context)
  for (const saver of [context, context.request]) {
    const storageState = saver.storageState.bind(saver)
    saver.storageState = async ({ path, ...options }: { path?: string } = {}) => {
      const state = await storageState(options)
      for (const origin of state.origins as { localStorage: Named; indexedDB?: Named }[]) {
        origin.localStorage = withoutOurs(origin.localStorage)
        origin.indexedDB &&= withoutOurs(origin.indexedDB)
      }
      if (path) {
        await mkdir(dirname(path), { recursive: true })
        await writeFile(path, JSON.stringify(state, undefined, 2))
      }
      return state
    }
  }
}

function withoutOurs(entries: Named): Named {
  return entries.filter(({ name }) => !OUR_NAME.test(name))
}
