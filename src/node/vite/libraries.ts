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
// Both of Vite's bundlers put a comment with its path ahead of each file's code.
const BUNDLED_FILE = /^\s*\/\/(?:#region)? (?:.*\/)?(node_modules\/.*)/gm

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

/** Whether a source wants the `name` that a file declares. Sentry has a `getCurrentScope` too, which is not Vue's. */
function isWanted(name: string, file: string): boolean {
  const isIn = (library: string): boolean =>
    [library, `@${library}`].some((folder) => file.includes(`/node_modules/${folder}/`))
  return SOURCES.some(({ taps = {}, library }) => name in taps && library?.packages.some(isIn))
}

/** Statements for the end of a library's module. */
export function libraryHooks(code: string, file: string): string {
  let parts: RegExpExecArray[] | undefined
  const wanted = (pattern: RegExp): RegExpExecArray[] =>
    [...code.matchAll(pattern)].filter((match) => {
      const part = (parts ??= [...code.matchAll(BUNDLED_FILE)]).findLast(({ index }) => index < match.index)
      return [file, `/${part?.[1]}`].some((path) => isWanted(match[match.length - 1], path))
    })
  const taps = wanted(DECLARATION).map(([, keyword, local, name]) => {
    const tap = `${RUNTIME_GLOBAL}.tap("${name}",${local})`
    return keyword === 'function' ? `${local}=${tap}??${local}` : tap
  })
  for (const [, local, name] of wanted(DEFERRED_CLASS))
    taps.push(`${RUNTIME_GLOBAL}.tapLater("${name}",()=>typeof ${local}=="function"&&${local})`)
  const loaded = SOURCES.filter(({ library }) => library?.packages.some((name) => isOfPackage(file, name)))
  // A match may lie in a string or a comment, and a worker has no runtime.
  return [...taps, ...loaded.map(({ name }) => `${RUNTIME_GLOBAL}.loaded("${name}")`)]
    .map((statement) => `try{${statement}}catch{}`)
    .join('')
}
