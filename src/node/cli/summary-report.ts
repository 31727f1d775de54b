import type { Milliseconds } from '../../model/clock'
import { type InstructionPerformance, performanceByType } from '../../analysis/shared/latency'
import { doubtInEnglish, findingsOf, type SkippedCheck, skippedChecksOf } from '../../checks/finding'
import { scan } from '../../checks/scan'
import { type Doubt, doubtsOf } from '../../checks/verdict'
import { countBy, highest } from '../../model/collections'
import type { ImportFormat } from '../../formats/format-names'
import { selectInstructions } from '../../query/select-instructions'
import { durationOf, type InstructionRow } from '../../recording/row'
import { tallyOf } from '../terminal/finding-lines'
import { counted, printable } from '../terminal/printable'
import type { OpenedSource } from './open-source'

/** What `summary --json` prints. With a query, every figure is of the instructions that match. */
export interface Summary {
  format: ImportFormat
  recording?: string
  query?: string
  events: number
  instructions: number
  committed: number
  failed: number
  cancelled: number
  unfinished: number
  /** Those whose start is missing. They are in no other count, and in no figure of `byType`. */
  partial: number
  rolledBack: number
  byType: Record<string, InstructionPerformance>
  slowest: { instructionId: string; instructionType: string; duration: Milliseconds | null }[]
  /** With a query, those that involve a matching instruction. */
  findings: {
    total: number
    errors: number
    warnings: number
    byKind: Record<string, number>
    skipped: SkippedCheck[]
    doubts: Doubt[]
  }
  warnings: string[]
}

const SLOWEST = 5
const FORMAT_NAMES: Record<ImportFormat, string> = {
  'frontcpu-recording': 'FrontCPU recording',
  fcpu: 'FrontCPU recording',
  otlp: 'OTLP spans',
  'front-cpu': 'front-cpu export',
  events: 'List of events',
  har: 'HAR',
}

export function summarise(
  { format, recording, data, warnings }: OpenedSource,
  query?: string,
  doubts: Doubt[] = [],
): Summary {
  const rows = selectInstructions(data, { query })
  const whole = rows.filter(({ partial }) => !partial)
  const count = (test: (row: InstructionRow) => boolean): number => whole.filter(test).length
  const ids = query?.trim() ? new Set(rows.map(({ id }) => id)) : undefined
  const findings = findingsOf(data).filter(
    ({ instructionIds }) => !ids || instructionIds.some((id) => ids.has(id)),
  )
  const errors = findings.filter(({ severity }) => severity === 'error').length
  return {
    format,
    recording,
    query,
    events: query?.trim() ? rows.reduce((sum, row) => sum + row.eventCount, 0) : data.table.length,
    instructions: whole.length,
    committed: count((row) => row.status === 'committed'),
    failed: count((row) => row.status === 'failed'),
    cancelled: count((row) => row.status === 'cancelled'),
    unfinished: count((row) => row.end === null),
    partial: rows.length - whole.length,
    rolledBack: count((row) => row.rolledBackAt !== null),
    byType: Object.fromEntries([...performanceByType(rows)].sort(([a], [b]) => (a < b ? -1 : 1))),
    slowest: highest(rows, SLOWEST, durationOf).map((row) => ({
      instructionId: row.id,
      instructionType: row.type,
      duration: durationOf(row),
    })),
    findings: {
      total: findings.length,
      errors,
      warnings: findings.length - errors,
      byKind: Object.fromEntries(countBy(findings, ({ kind }) => kind)),
      skipped: skippedChecksOf(data),
      doubts: [...doubtsOf(data, scan(data), {}), ...doubts],
    },
    warnings,
  }
}

export function summaryText(summary: Summary): string {
  const {
    format,
    query,
    events,
    instructions,
    committed,
    failed,
    cancelled,
    unfinished,
    rolledBack,
    partial,
  } = summary
  const outcomes = Object.entries({
    committed,
    failed,
    cancelled,
    unfinished,
    'rolled back': rolledBack,
  })
  const kinds = Object.entries(summary.findings.byKind).map(([kind, count]) => `${count} ${kind}`)
  const lines = [
    `${FORMAT_NAMES[format]}${query ? `, matching ${printable(query)}` : ''}: ${counted(events, 'event')}, ${counted(instructions, 'instruction')}`,
    outcomes.map(([name, count]) => `${count} ${name}`).join(', '),
    ...(partial > 0 ? [`${partial} partial: the start is missing, so in none of these figures`] : []),
    `Findings: ${tallyOf(summary.findings)}${kinds.length > 0 ? ` (${kinds.join(', ')})` : ''}`,
    ...summary.findings.doubts.map((doubt) => `  ${printable(doubtInEnglish(doubt))}`),
  ]
  return [...lines, ...(instructions > 0 ? ['', ...table(summary.byType)] : [])].join('\n')
}

/** The type comes last, so that neither its length nor wide characters can upset the columns. */
function table(byType: Summary['byType']): string[] {
  const rows = Object.entries(byType).map(([type, { count, successRate, avgLatency, p50, p95, p99 }]) => {
    const figures = [
      `${(successRate * 100).toFixed(1)}%`,
      ...[avgLatency, p50, p95, p99].map((time) => time.toFixed(1)),
    ]
    return [String(count), ...figures.map((figure) => (count > 0 ? figure : '-')), printable(type)]
  })
  rows.unshift(['count', 'success', 'avg ms', 'p50 ms', 'p95 ms', 'p99 ms', 'type'])
  const widths = rows[0]
    .slice(0, -1)
    .map((_, column) => rows.reduce((width, row) => Math.max(width, row[column].length), 0))
  return rows.map((row) => row.map((cell, column) => cell.padStart(widths[column] ?? 0)).join('  '))
}
