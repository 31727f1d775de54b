import { parseArgs } from 'node:util'
import { findingsOf } from '../../checks/finding'
import { instructionDetail } from '../../analysis/instruction/instruction-detail'
import { toMarkdown } from '../../phrasing/markdown'
import { findingsText } from '../terminal/finding-lines'
import { printable } from '../terminal/printable'
import { defineCommand } from './command'
import { openSources, SOURCE_HELP } from './open-source'

export const explain = defineCommand({
  help: `Usage: frontcpu-devtools explain ID [FILE]

Prints one instruction's diagnosis as Markdown. "check" and "summary" print such ids.

${SOURCE_HELP}`,
  failure: 2,

  read(args) {
    const { positionals } = parseArgs({ args, allowPositionals: true })
    if (positionals.length === 0) throw new Error("Give an instruction's id.")
    if (positionals.length > 2) throw new Error(`Give one id and one file, not ${positionals.length} words.`)
    return { id: positionals[0], file: positionals.at(1) }
  },

  async run({ id, file }, output) {
    for (const { data } of (await openSources(file, output, 'ever')).sources) {
      const detail = instructionDetail(data, { id })
      // A finding may have no instruction, so its own id and those of its roots serve too.
      const findings = detail
        ? []
        : findingsOf(data).filter((one) => one.id === id || one.rootIds.includes(id))
      if (!detail && findings.length === 0) continue
      output.print(detail ? toMarkdown(detail) : findingsText(findings))
      return 0
    }
    throw new Error(`There is no instruction "${printable(id)}" in this recording.`)
  },
})
