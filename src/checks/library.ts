// A fix is given in the terms of the library in use, where it has its own.
import type { PlaceRow } from '../recording/app-rows'
import type { RecordingData } from '../recording/recording-data'
import type { InstructionRow } from '../recording/row'
import type { Remedy } from './fault'
import words from '../words/en/checks'

const SUFFIXES = new Map([
  ['vue', 'InVue'],
  ['pinia', 'InVue'],
  ['react', 'InReact'],
  ['tanstack-query', 'InTanstack'],
  ['pinia-colada', 'InColada'],
])

function remedyIn(source: string | undefined, general: Remedy): Remedy {
  const own = general + (SUFFIXES.get(source ?? '') ?? '')
  return Object.hasOwn(words.remedy, own) ? (own as Remedy) : general
}

export const remedyForPlace = ({ source }: PlaceRow, general: Remedy): Remedy => remedyIn(source, general)

/** By what sent the request: a query library if one did, else the framework of the page. */
export function remedyForRequest(data: RecordingData, row: InstructionRow, general: Remedy): Remedy {
  const { kind } = data.row(row.parentId ?? '') ?? row
  const candidates =
    kind === 'query' || kind === 'mutation' ? ['tanstack-query', 'pinia-colada'] : ['react', 'vue']
  const written =
    data.app
      .root(row.rootId)
      ?.writes.slice(0, 20)
      .map(({ place }) => place.source) ?? []
  const source =
    candidates.find((one) => written.includes(one)) ??
    candidates.find((one) => data.app.sources.get(one)?.hooked)
  return remedyIn(source, general)
}
