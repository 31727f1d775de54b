import { runtime } from '../capture/causes/runtime'
import { noteProxies } from '../capture/host-values'
import { reportSource, type Source } from '../capture/source'
import type { UnhookedReason } from '../model/app-events'
import { ownTimeout } from '../model/own-timeout'
import { SOURCES } from '../sources'

/** The installed version of each source's library, by the source's name, where the plugin could find it. */
export type LibraryVersions = Record<string, string | undefined>

/** Starts each source, and records which of those that the app uses are at work. */
export function attachSources(versions: LibraryVersions, isTraced: boolean): void {
  noteProxies()
  const hooked = new Set<Source>()
  const reported = new Set<Source>()

  function isUnderstood({ name, library }: Source): boolean {
    const version = versions[name]
    return !library || version === undefined || library.majors.includes(parseInt(version))
  }

  function report(source: Source): void {
    if (reported.has(source)) return
    reported.add(source)
    const reason = whyUnhooked(source)
    reportSource({ source: source.name, hooked: !reason, version: versions[source.name], reason })
  }

  function whyUnhooked(source: Source): UnhookedReason | undefined {
    if (!isUnderstood(source)) return 'version'
    if (source.needsTransform && !isTraced) return 'transform'
    if (hooked.has(source)) return undefined
    return source.library ? 'code' : 'browser'
  }

  const usable = SOURCES.filter((source) => isUnderstood(source) && (isTraced || !source.needsTransform))
  for (const source of usable) if (source.start?.(versions[source.name]) && !source.taps) hooked.add(source)
  for (const source of SOURCES) if (!source.library) report(source)

  /** A library's module has declared something that a source asked for. */
  function tap(name: string, declared: unknown): unknown {
    for (const source of declared ? usable : []) {
      try {
        declared = source.taps?.[name]?.(declared as never, () => hooked.add(source)) ?? declared
      } catch {
        // It is reported as not hooked.
      }
    }
    return declared
  }

  const deferred = new Map<() => unknown, string>()

  Object.assign(runtime(), {
    tap,
    /** For a class that is made only when the module is first required. */
    tapLater: (name: string, read: () => unknown) => deferred.set(read, name),
    /** The app has loaded a library. Its other modules run in the same task. */
    loaded(name: string): void {
      for (const [read, tapped] of deferred) if (tap(tapped, read())) deferred.delete(read)
      const source = SOURCES.find((candidate) => candidate.name === name)
      if (source && !reported.has(source)) ownTimeout(() => report(source), 0)
    },
  })
}
