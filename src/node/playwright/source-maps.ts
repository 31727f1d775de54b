// Without the plugin, a stack names the lines of the code as it was served.
import { AppLines } from '../../hunt/lines/app-lines'
import type { CallSource } from '../../model/call-source'

/** Looks lines up in the source maps of scripts from `origins`. A line that is not found there stays as it is. */
export function sourceMapper(origins: ReadonlySet<string>): (served: CallSource) => Promise<CallSource> {
  const lines = new AppLines({ origins, scripts: [] })
  return async (served) => (await lines.inSource(served)) ?? served
}
