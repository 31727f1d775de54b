import type { InstructionDetail } from '../analysis/instruction/instruction-detail'
import type { ShownBar } from '../analysis/instruction/shown-bar'
import { answersOf } from './answers'
import { stagesOfBar } from './bars'
import { formatCount, formatDateTime, formatDuration } from './figures'
import { howToFix, whatHappened } from './findings'
import { lineName, rootName } from './roots'
import { type Part, say, type Sentence, textOf } from './sentence'
import { nameOf, word } from './voice'

/** A code span that no recorded text can break out of. */
function literal(text: string): string {
  const fence = '`'.repeat(Math.max(0, ...(text.match(/`+/g) ?? []).map((run) => run.length)) + 1)
  const padding = fence.length > 1 ? ' ' : ''
  return text && [fence, text.replace(/\s+/g, ' '), fence].join(padding)
}

function partToMarkdown({ text, style, instruction, query, root, place }: Part): string {
  if (style === 'code' || (instruction ?? query ?? root ?? place) !== undefined) return literal(text)
  return style === 'figure' ? `**${text}**` : text
}

const inMarkdown = (sentence: Sentence): string => sentence.map(partToMarkdown).join('')

function outcomeOf({ status, kind, rolledBackAt }: ShownBar): string {
  if (status !== 'committed') return nameOf('status', status)
  return rolledBackAt !== null
    ? word('common.rolledBack')
    : kind
      ? word('common.succeeded')
      : nameOf('status', status)
}

function findingBlocks({ findings }: InstructionDetail): string[] {
  return findings.flatMap(({ kind, severity, example }) => [
    `### ${word(`findings.kind.${kind}`)} (${word(`story.finding.severity.${severity}`)})`,
    [
      inMarkdown(whatHappened(example)),
      ...(example.callSource ? [literal(lineName(example.callSource))] : []),
    ].join(' '),
    ...(example.callChain.length > 0
      ? [
          `**${word('findings.calls')}** ${example.callChain.map((frame) => literal(lineName(frame))).join(' → ')}`,
        ]
      : []),
    `**${word('findings.fix')}** ${inMarkdown(howToFix(example))}`,
  ])
}

function listBlocks(title: string, lines: string[], total: number): string[] {
  const more =
    total > lines.length
      ? [textOf(say('story.more', { count: { text: formatCount(total - lines.length) } }))]
      : []
  return total > 0 ? [`### ${word(title)}`, [...lines, ...more].map((line) => `- ${line}`).join('\n')] : []
}

function consequenceBlocks({ children, writes }: InstructionDetail): string[] {
  const started = children.bars.map(
    (bar) => `${literal(bar.name)} · ${outcomeOf(bar)} · ${formatDuration(bar.end - bar.start)}`,
  )
  const written = writes.lines.map(({ place, before, after, source }) =>
    [
      `${literal(place)}: ${literal(before)} → ${literal(after)}`,
      ...(source ? [literal(lineName(source))] : []),
    ].join(' · '),
  )
  return [
    ...listBlocks('instruction.children', started, children.total),
    ...listBlocks('story.state.writesTitle', written, writes.total),
  ]
}

export function toMarkdown(detail: InstructionDetail): string {
  const { diagnosis, source, stagesSeen, root } = detail
  const { instruction, caveats } = diagnosis
  const stages = stagesOfBar(instruction).filter(({ stage }) => stagesSeen.includes(stage))
  const facts = [
    literal(instruction.id),
    ...(instruction.kind ? [nameOf('kind', instruction.kind)] : []),
    outcomeOf(instruction),
    formatDateTime(instruction.start),
  ]
  if (source) facts.push(literal(`${source.file}:${source.line}`))
  if (root) facts.push(`${word('instruction.fact.cause')}: ${literal(rootName(root))}`)
  const table = [
    stages.map(({ stage }) => nameOf('stage', stage)),
    stages.map(() => '--:'),
    stages.map(({ start, end }) => formatDuration(end - start)),
  ]
  const blocks = [
    `## ${literal(instruction.name)}`,
    facts.join(' · '),
    ...answersOf(diagnosis).flatMap(({ question, text }) => [
      `### ${word(`instruction.question.${question}`)}`,
      inMarkdown(text),
    ]),
    ...findingBlocks(detail),
    ...consequenceBlocks(detail),
    ...(stages.length > 0 ? [table.map((cells) => `| ${cells.join(' | ')} |`).join('\n')] : []),
    ...caveats.map((caveat) => `> ${word(`instruction.caveat.${caveat}`)}`),
  ]
  return `${blocks.join('\n\n')}\n`
}
