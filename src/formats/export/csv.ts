import type { CPUEvent } from '../../model/events'
import { INSTRUCTION_FIELDS } from '../../recording/instruction-fields'
import type { InstructionRow } from '../../recording/row'
import { losslessJson } from '../tagged-values'
import type { Output } from './output'
import type { Selected } from './selected'
import { isoTime, toMicrosecond } from './units'

/** What was not recorded is an empty cell. */
type CsvColumn<Item> = [name: string, cell: (item: Item) => unknown]

const INSTRUCTION_COLUMNS = Object.values(INSTRUCTION_FIELDS).map(
  ({ column, read, format }): CsvColumn<InstructionRow> => [
    column,
    (row) => {
      const value = read(row)
      return Array.isArray(value) ? value.join(' ') : format === 'time' ? isoTime(Number(value)) : value
    },
  ],
)

const fields = (...names: (keyof CPUEvent)[]): CsvColumn<CPUEvent>[] =>
  names.map((name) => [name, (event) => event[name]])

const EVENT_COLUMNS: CsvColumn<CPUEvent>[] = [
  ...fields('eventId', 'eventType'),
  ['time', (event) => isoTime(event.timestamp)],
  ...fields('timestamp', 'instructionId', 'instructionType', 'correlationId'),
  ...fields('pipelineStage', 'instructionStatus', 'latency', 'duration', 'payload', 'metadata', 'callSource'),
]

/** Spreadsheets skip leading blanks, and those for East Asian languages take the full-width signs too. */
const FORMULA = /^(?:[\t\r]|\s*[=+\-@＝＋－＠])/
/** Where the list separator is a semicolon or a tab, those would begin a new cell. */
const NEEDS_QUOTES = /[",;\t\r\n]/

function cellOf(value: unknown): string {
  if (value === null || value === undefined) return ''
  if (typeof value === 'number' && Number.isFinite(value)) return String(toMicrosecond(value))
  const text = typeof value === 'object' ? losslessJson(value) : String(value)
  const inert = FORMULA.test(text) ? `'${text}` : text
  return NEEDS_QUOTES.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert
}

function lineOf<Item>(columns: CsvColumn<Item>[], item: Item): string {
  return `${columns.map(([, cell]) => cellOf(cell(item))).join(',')}\r\n`
}

export async function writeCsv(selected: Selected, output: Output): Promise<void> {
  const { data, isOfEvents } = selected
  const { sort } = selected.selection
  const names = (isOfEvents ? EVENT_COLUMNS : INSTRUCTION_COLUMNS).map(([name]) => name)
  output.write(`\uFEFF${names.join(',')}\r\n`)
  if (isOfEvents)
    await output.each(selected.results(sort), (at) => output.write(lineOf(EVENT_COLUMNS, data.event(at))))
  else await output.each(selected.rows(sort), (row) => output.write(lineOf(INSTRUCTION_COLUMNS, row)))
}
