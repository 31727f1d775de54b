import { createHash, randomBytes } from 'node:crypto'
import { existsSync, mkdirSync, readdirSync, realpathSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { basename, dirname, join, resolve } from 'node:path'
import { findUp } from '../server/package-files'

export interface Project {
  /** The folder of its `package.json`. */
  root: string
  id: string
  folder: string
}

export const PRIVATE_FOLDER = { recursive: true, mode: 0o700 } as const
export const PRIVATE_FILE = { mode: 0o600 } as const

export const digestOf = (text: string): string => createHash('sha256').update(text).digest('hex')

function cacheFolder(): string {
  const { FRONTCPU_CACHE_DIR, XDG_CACHE_HOME, LOCALAPPDATA } = process.env
  if (FRONTCPU_CACHE_DIR) return resolve(FRONTCPU_CACHE_DIR)
  const usual: Partial<Record<NodeJS.Platform, string>> = {
    darwin: join(homedir(), 'Library', 'Caches'),
    win32: LOCALAPPDATA,
  }
  return join(XDG_CACHE_HOME || usual[process.platform] || join(homedir(), '.cache'), 'frontcpu-devtools')
}

/** A project is the nearest `package.json` at or above `folder`. */
export function projectAt(folder: string): Project {
  const real = realpathSync.native(folder)
  const manifest = findUp(real, 'package.json')
  const root = manifest ? dirname(manifest) : real
  const id = digestOf(root).slice(0, 16)
  return { root, id, folder: join(cacheFolder(), `${basename(root).replace(/[^\w-]/g, '_')}-${id}`) }
}

/**
 * Made once. It is kept as the name of an empty file, since Vite can be set to serve any file whose path is known,
 * but lists no folder.
 */
export function tokenOf({ folder }: Project): string {
  const holder = join(folder, 'access')
  // Vite may have served a token that was kept as a file's text, so any such file is deleted.
  rmSync(join(folder, 'token'), { force: true })
  const kept = (): string | undefined =>
    existsSync(holder) ? readdirSync(holder).find((name) => /^[0-9a-f]{36}$/.test(name)) : undefined
  if (!kept()) {
    const draft = `${holder}.${process.pid}`
    try {
      mkdirSync(draft, PRIVATE_FOLDER)
      writeFileSync(join(draft, randomBytes(18).toString('hex')), '', PRIVATE_FILE)
      // This fails if another server was first, so that both get the same token.
      renameSync(draft, holder)
    } catch (error) {
      if (!existsSync(holder)) throw error
    } finally {
      rmSync(draft, { recursive: true, force: true })
    }
  }
  const token = kept()
  if (!token) throw new Error(`${holder} is damaged. Delete it, and a new token is made.`)
  return token
}
