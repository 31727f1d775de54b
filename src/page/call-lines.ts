// Makes the frames of the engine's own stacks name the app's files and lines.
import { setSourceLocator } from '../capture/call-source'
import { sourceOfServedLine } from '../capture/causes/sites'
import { framesOf } from '../model/stack'

/** For each call in a compiled module, in order: its line and column there, and in the source. */
export type CallLines = [line: number, column: number, sourceLine: number, sourceColumn: number][]

/** With no transform, each module tells where its calls stand as it loads. */
export function locateByCallLines(): void {
  const modules = new Map<string, { file: string; calls: CallLines }>()

  Reflect.set(globalThis, Symbol.for('frontcpu.module'), (file: string, calls: CallLines) => {
    // The address is read from the stack, since a classic script cannot use `import.meta`.
    const url = framesOf(new Error().stack ?? '').at(1)?.file
    if (url) modules.set(url, { file, calls })
  })

  setSourceLocator((url, line, column) => {
    const module = modules.get(url)
    if (!module) return undefined
    const onLine = module.calls.filter((call) => call[0] === line)
    const call = onLine.findLast((candidate) => candidate[1] <= column) ?? onLine.at(0)
    return { file: module.file, line: call?.[2] ?? line, column: call?.[3] ?? column }
  })
}

/** With the transform, a stack is taken only for code that has no site, such as a script in `public/`. */
export function locateBySites(base: string): void {
  const prefix = location.origin + base
  setSourceLocator((url, line, column) => {
    if (!url.startsWith(prefix)) return undefined
    const file = decodeURI(url.slice(prefix.length).replace(/[?#].*/, '')) || 'index.html'
    return sourceOfServedLine(file, line, column)
  })
}
