// Hands the sources what they ask for of the libraries that the app loads.
import { RUNTIME_GLOBAL } from '../../model/sites'
import type { LibraryVersions } from '../../page/attach-sources'
import { SOURCES } from '../../sources'
import { findUp, versionIn } from '../server/package-files'

const TAPPED = [...new Set(SOURCES.flatMap(({ taps = {} }) => Object.keys(taps)))]
// A bundler adds a number to a name that it meets twice.
const NAME = `(_?(${TAPPED.join('|')})(?:\\$?\\d+)?)`
const DECLARATION = new RegExp(`^(?:export )?(function|class|var|let|const) ${NAME}[ (]`, 'gm')
// Once some CommonJS package requires a library, a bundler moves the library's classes into a function.
const DEFERRED_CLASS = new RegExp(`^[ \\t]+${NAME} = (?:\\(\\w+ = )?class\\b`, 'gm')

export function installedVersion(root: string, name: string): string | undefined {
  const manifest = findUp(root, `node_modules/${name}/package.json`)
  return manifest && versionIn(manifest)
}

export function libraryVersions(root: string): LibraryVersions {
  const versionOf = (packages: readonly string[]): string | undefined =>
    packages.map((name) => installedVersion(root, name)).find(Boolean)
  return Object.fromEntries(
    SOURCES.map(({ name, library }) => [name, library && versionOf(library.packages)]),
  )
}

/** Whether a file is a package's own, or its entry among the pre-bundled dependencies. */
function isOfPackage(file: string, name: string): boolean {
  return file.includes(`/node_modules/${name}/`) || file.endsWith(`/deps/${name.replace('/', '_')}.js`)
}

/** Statements for the end of a library's module. */
export function libraryHooks(code: string, file: string): string {
  const runtime = `globalThis.${RUNTIME_GLOBAL}`
  const taps = Array.from(code.matchAll(DECLARATION), ([, keyword, local, name]) => {
    // The match may lie in a string or a comment.
    const tap = `${runtime}?.tap?.("${name}",${local})`
    return `try{${keyword === 'function' ? `${local}=${tap}??${local}` : tap}}catch{}`
  })
  for (const [, local, name] of code.matchAll(DEFERRED_CLASS))
    taps.push(`${runtime}?.tapLater?.("${name}",()=>typeof ${local}=="function"&&${local});`)
  const loaded = SOURCES.filter(({ library }) => library?.packages.some((name) => isOfPackage(file, name)))
  return [...taps, ...loaded.map(({ name }) => `${runtime}?.loaded?.("${name}");`)].join('')
}
