import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

/** Keeps what the tests' dev servers record out of the user's own cache folder. */
export default function useTemporaryCache() {
  const folder = mkdtempSync(join(tmpdir(), 'frontcpu-cache-'))
  process.env.FRONTCPU_CACHE_DIR = folder
  return () => rmSync(folder, { recursive: true, force: true })
}
