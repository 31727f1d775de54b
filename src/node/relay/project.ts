import { createHash, randomBytes } from 'node:crypto'
import { existsSync, linkSync, mkdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { basename, dirname, join, resolve } from 'node:path'
import { findUp } from '../server/package-files'

export interface Project {
  /** The folder of its `package.json`. */
  root: string
  id: string
  /** Where its recordings and its token are kept. */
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

/** Made once. Of two servers that start together, both get the same. */
export function tokenOf({ folder }: Project): string {
  const file = join(folder, 'token')
  if (!existsSync(file)) {
    mkdirSync(folder, PRIVATE_FOLDER)
    const token = randomBytes(18).toString('base64url')
    const draft = `${file}.${process.pid}`
    try {
      writeFileSync(draft, token, PRIVATE_FILE)
      // Unlike a rename, this fails if the other server was first.
      linkSync(draft, file)
    } catch (error) {
      if (!existsSync(file)) throw error
    } finally {
      rmSync(draft, { force: true })
    }
  }
  const token = readFileSync(file, 'utf8').trim()
  if (!/^[\w-]{16,}$/.test(token)) throw new Error(`${file} is damaged. Delete it, and a new token is made.`)
  return token
}
