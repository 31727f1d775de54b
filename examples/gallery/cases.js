import colada from './colada/cases.js'
import dom from './dom/cases.js'
import pinia from './pinia/cases.js'
import react from './react/cases.js'
import tanstack from './tanstack/cases.js'
import vue from './vue/cases.js'

export const LIBRARIES = {
  vue: { label: 'Vue', cases: vue, extension: 'vue', main: 'vue/main.js' },
  pinia: { label: 'Pinia', cases: pinia, extension: 'js', main: 'pinia/main.js' },
  react: { label: 'React', cases: react, extension: 'jsx', main: 'react/main.jsx' },
  tanstack: { label: 'TanStack Query', cases: tanstack, extension: 'jsx', main: 'tanstack/main.jsx' },
  colada: { label: 'Pinia Colada', cases: colada, extension: 'vue', main: 'colada/main.js' },
  dom: { label: 'Plain DOM', cases: dom, extension: 'js' },
}

/**
 * A case with a `faultyLine` (a piece of that line's text) has a `bug` and a `fixed` page; any other has a
 * `sound` one. `kind` is the finding that watching the bug earns, and `proves` the one
 * that hunting it does. `play` does what `tryIt` says, after which the page shows `wrong` or `right`. `isRace`
 * says that reordered replies bring the bug out on an instant server, `hangs` that a reply never comes, and
 * `racesTheLoad` that `play` begins before the page's first reply.
 */
export const CASES = Object.entries(LIBRARIES).flatMap(([library, { cases }]) =>
  Object.entries(cases).map(([name, entry]) => ({
    ...entry,
    id: `${library}/${name}`,
    library,
    name,
    variants: entry.faultyLine ? ['bug', 'fixed'] : ['sound'],
  })),
)

export function pageOf(entry, variant) {
  const fileOf = (version) => version && `${entry.id}.${version}.${LIBRARIES[entry.library].extension}`
  const twin = entry.variants.find((other) => other !== variant)
  return { entry, variant, path: `/${entry.id}/${variant}`, file: fileOf(variant), twinFile: fileOf(twin) }
}

export const PAGES = CASES.flatMap((entry) => entry.variants.map((variant) => pageOf(entry, variant)))

export const findPage = (path) => PAGES.find((page) => page.path === path)
