import { parseArgs } from 'node:util'
import { serveMcp } from '../mcp/mcp-server'
import { defineCommand } from './command'

export const mcp = defineCommand({
  help: `Usage: frontcpu-devtools mcp

Serves the recordings that the dev server kept for the project in the working directory to a coding
agent, by the Model Context Protocol on standard input and output. Its tools only read.`,
  failure: 2,
  read: (args) => parseArgs({ args }),
  async run() {
    serveMcp()
    return 0
  },
})
