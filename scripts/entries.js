// The package's entries are listed in package.json alone. Each is built from its twin in src.
import { readFileSync } from 'node:fs'

const manifest = JSON.parse(readFileSync(new URL('../package.json', import.meta.url), 'utf8'))
const sourceOf = (built) => built.replace(/^(?:\.\/)?dist\/(?:lib\/)?(.*)\.js$/, 'src/$1.ts')

/** The source file of each specifier that an app may import. */
export const PUBLIC_ENTRIES = Object.fromEntries(
  Object.entries(manifest.exports)
    .filter(([, target]) => target.types)
    .map(([path, target]) => [manifest.name + path.slice(1), sourceOf(target.default)]),
)

const ownFiles = Object.values({ ...manifest.bin, ...manifest.imports })
const isScript = (built) => built.includes('dist/page/')

/** Classic scripts, which the plugin and the Playwright fixture put into a page. */
export const PAGE_SCRIPTS = ownFiles.filter(isScript).map(sourceOf)

/** With the command, and the private modules of `imports`. */
export const MODULE_ENTRIES = [
  ...Object.values(PUBLIC_ENTRIES),
  ...ownFiles.filter((built) => !isScript(built)).map(sourceOf),
]

export const PEERS = Object.keys(manifest.peerDependencies)
