// The package's entries are listed in package.json alone. A module in dist/lib is built from its twin in src.
import { readFileSync } from 'node:fs'

const manifest = JSON.parse(readFileSync(new URL('../package.json', import.meta.url), 'utf8'))
const sourceOf = (built) => built.replace(/^(?:\.\/)?dist\/lib\/(.*)\.js$/, 'src/$1.ts')

/** The source file of each specifier that an app may import. */
export const PUBLIC_ENTRIES = Object.fromEntries(
  Object.entries(manifest.exports)
    .filter(([, target]) => target.types)
    .map(([path, target]) => [manifest.name + path.slice(1), sourceOf(target.default)]),
)

/** With the command, and the private modules of `imports`, which the plugin and the fixture load into a page. */
export const ALL_ENTRIES = [
  ...Object.values(PUBLIC_ENTRIES),
  ...Object.values({ ...manifest.bin, ...manifest.imports }).map(sourceOf),
]
