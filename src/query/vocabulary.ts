import { eventCountsOf } from '../recording/event-counts'
import { countBy, highest } from '../model/collections'
import type { RecordingData } from '../recording/recording-data'
import type { Vocabulary } from './complete'

const ROWS_READ = 10_000
const WORDS_PER_FIELD = 300

const commonest = (counts: Map<string, number>): string[] =>
  highest(counts, WORDS_PER_FIELD, ([word, count]) => (word ? count : null)).map(([word]) => word)

const wordsOf = (words: readonly string[]): string[] => commonest(countBy(words, (word) => word))

/** What autocomplete offers: every type, and the other values of the latest instructions. */
export function vocabularyOf(data: RecordingData): Vocabulary {
  const rows = data.rows.slice(-ROWS_READ).reverse()
  const requests = rows.flatMap((row) => row.requests)
  return {
    type: commonest(countBy(data.rows, (row) => row.type)),
    event: commonest(eventCountsOf(data)),
    id: wordsOf(rows.slice(0, WORDS_PER_FIELD).map((row) => row.id)),
    correlation: wordsOf(rows.slice(0, WORDS_PER_FIELD).map((row) => row.correlationId)),
    root: wordsOf(data.app.roots.slice(-ROWS_READ).map(({ target }) => target)),
    place: wordsOf(data.app.writes.slice(-ROWS_READ).map(({ place }) => place.name)),
    resource: wordsOf(rows.flatMap((row) => row.resources)),
    tag: wordsOf(rows.flatMap((row) => row.tags)),
    url: wordsOf(requests.map(({ url }) => url ?? '')),
    http: wordsOf(requests.map(({ status }) => String(status ?? ''))),
  }
}
