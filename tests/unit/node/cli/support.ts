import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll } from 'vitest'

/** A folder that lasts for the calling file's tests, and a way to put files in it. */
export function temporaryFiles() {
  const folder = mkdtempSync(join(tmpdir(), 'frontcpu-cli-'))
  afterAll(() => rmSync(folder, { recursive: true }))
  function fileOf(content, name = 'file') {
    writeFileSync(join(folder, name), content)
    return join(folder, name)
  }
  return { folder, fileOf }
}

/** Runs a command, and gives its exit code and what it printed. */
export const runner =
  (command) =>
  async (...args) => {
    const [out, err] = [[], []]
    const code = await command(args, { log: (text) => out.push(text), error: (text) => err.push(text) })
    return { code, out: out.join('\n'), err: err.join('\n') }
  }
