import { existsSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'

export function findUp(folder: string, relativePath: string): string | undefined {
  const path = join(folder, relativePath)
  if (existsSync(path)) return path
  return dirname(folder) === folder ? undefined : findUp(dirname(folder), relativePath)
}

export function versionIn(manifest: string): string {
  return (JSON.parse(readFileSync(manifest, 'utf8')) as { version: string }).version
}

export function packageFile(relativePath = ''): string {
  const manifest = findUp(dirname(fileURLToPath(import.meta.url)), 'package.json')
  if (!manifest)
    throw new Error('frontcpu-devtools cannot find its own files: import it, rather than bundling it.')
  return join(dirname(manifest), relativePath)
}
