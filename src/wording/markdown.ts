import type { InstructionDetail } from '../logging/analysis/instruction/instruction-detail'
import { answersOf } from './answers'
import { stagesOfBar } from './bars'
import { formatDateTime, formatDuration } from './figures'
import type { Part } from './sentence'
import { nameOf, word } from './voice'

/** A code span that no recorded text can break out of. */
function literal(text: string): string {
  const fence = '`'.repeat(Math.max(0, ...(text.match(/`+/g) ?? []).map((run) => run.length)) + 1)
  const padding = fence.length > 1 ? ' ' : ''
  return text && [fence, text.replace(/\s+/g, ' '), fence].join(padding)
}

function partToMarkdown({ text, style, instruction, query }: Part): string {
  if (style === 'code' || instruction !== undefined || query !== undefined) return literal(text)
  return style === 'figure' ? `**${text}**` : text
}

/** The diagnosis, ready for an issue or a chat. */
export function toMarkdown({ diagnosis, source, stagesSeen }: InstructionDetail): string {
  const { instruction, caveats } = diagnosis
  const stages = stagesOfBar(instruction).filter(({ stage }) => stagesSeen.includes(stage))
  const facts = [
    literal(instruction.id),
    nameOf('status', instruction.status),
    formatDateTime(instruction.start),
  ]
  if (source) facts.push(literal(`${source.file}:${source.line}`))
  const table = [
    stages.map(({ stage }) => nameOf('stage', stage)),
    stages.map(() => '--:'),
    stages.map(({ start, end }) => formatDuration(end - start)),
  ]
  const blocks = [
    `## ${literal(instruction.type || instruction.id)}`,
    facts.join(' · '),
    ...answersOf(diagnosis).flatMap(({ question, text }) => [
      `### ${word(`instruction.question.${question}`)}`,
      text.map(partToMarkdown).join(''),
    ]),
    ...(stages.length > 0 ? [table.map((cells) => `| ${cells.join(' | ')} |`).join('\n')] : []),
    ...caveats.map((caveat) => `> ${word(`instruction.caveat.${caveat}`)}`),
  ]
  return `${blocks.join('\n\n')}\n`
}
