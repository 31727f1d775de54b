import type { LocationQuery, LocationQueryRaw, RouteLocationRaw } from 'vue-router'
import type { Sort } from '../query/select-instructions'
import type { TimeRange } from '../recording/scope'
import { paneCoversPanel } from './layout'

/** The URL parameters that follow the user from panel to panel. Any other belongs to one panel. */
const SHARED_PARAMETERS = ['recording', 'from', 'to', 'q', 'instruction']

export function sharedParameters(current: LocationQuery): LocationQueryRaw {
  return Object.fromEntries(Object.entries(current).filter(([name]) => SHARED_PARAMETERS.includes(name)))
}

export function rangeParameters(range: TimeRange | undefined): Record<'from' | 'to', string | undefined> {
  if (!range) return { from: undefined, to: undefined }
  // The range is rounded outwards, to keep the URL short without losing what lies on the edges.
  return { from: String(Math.floor(range.start * 100) / 100), to: String(Math.ceil(range.end * 100) / 100) }
}

export function panelLocation(current: LocationQuery, name: string): RouteLocationRaw {
  return { name, query: sharedParameters(current) }
}

export function storyLocation(current: LocationQuery, root: string): RouteLocationRaw {
  return { name: 'stories', query: { ...sharedParameters(current), instruction: undefined, root } }
}

/** A place's history, opened at one of its writes or else at the latest. */
export function placeLocation(current: LocationQuery, place: string, write?: number): RouteLocationRaw {
  return { name: 'state', query: { ...sharedParameters(current), instruction: undefined, place, write } }
}

/** The timeline with an instruction selected. Where the pane would hide the timeline, only its row is marked. */
export function timelineLocation(current: LocationQuery, id?: string, range?: TimeRange): RouteLocationRaw {
  const selection = paneCoversPanel.value ? { row: id, instruction: undefined } : { instruction: id }
  return {
    name: 'timeline',
    query: { ...sharedParameters(current), ...rangeParameters(range), ...selection },
  }
}

export interface ResultsView {
  range?: TimeRange
  sort?: Sort
  results?: 'events'
}

export const NEWEST_FIRST = '-start'
const INSTRUCTION_SORT = /^-?(start|duration|wait|retries|type|status|id)$/

/** What the query panel lists, and in which order. A value that it cannot use counts as absent. */
export function resultsViewOf(read: (name: string) => string | undefined): {
  results: 'instructions' | 'events'
  sort: Sort
} {
  const results = read('results') === 'events' ? 'events' : 'instructions'
  const given = read('sort') ?? ''
  const isUsable = results === 'events' ? given === 'start' : INSTRUCTION_SORT.test(given)
  return { results, sort: isUsable ? (given as Sort) : NEWEST_FIRST }
}

export function queryLocation(
  current: LocationQuery,
  text: string,
  { range, ...view }: ResultsView = {},
): RouteLocationRaw {
  const narrowed = { ...sharedParameters(current), ...(range && rangeParameters(range)) }
  return { name: 'query', query: { ...narrowed, ...view, q: text || undefined } }
}

/** A query term that matches exactly these values, whatever characters they hold. */
export { exactly as term } from '../logging/client/query-language'
