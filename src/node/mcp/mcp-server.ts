import { Server } from '@modelcontextprotocol/sdk/server/index.js'
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js'
import {
  CallToolRequestSchema,
  type CallToolResult,
  ErrorCode,
  ListToolsRequestSchema,
  McpError,
} from '@modelcontextprotocol/sdk/types.js'
import { toJsonSchema } from '@valibot/to-json-schema'
import * as v from 'valibot'
import { messageOf } from '../../model/errors'
import { KeptRecordings } from '../relay/kept-recordings'
import { packageFile, versionIn } from '../server/package-files'
import { type Tool, TOOLS } from './tools'

const MAX_ERROR = 1_000
const INSTRUCTIONS =
  'Reads what FrontCPU DevTools recorded of the web app in this project under its Vite dev server. Start with ' +
  'get_findings. Paths are relative to the Vite root. The tools only read: use the app in a browser to record more.'

async function call(tool: Tool, kept: KeptRecordings, args: unknown): Promise<CallToolResult> {
  try {
    const parsed = v.safeParse(tool.input, args)
    if (!parsed.success) throw new Error(`The arguments are wrong.\n${v.summarize(parsed.issues)}`)
    return { content: [{ type: 'text', text: (await tool.run(kept, parsed.output as never)).join('\n') }] }
  } catch (error) {
    return { isError: true, content: [{ type: 'text', text: messageOf(error).slice(0, MAX_ERROR) }] }
  }
}

/** For the project that `folder` is in. */
export function mcpServer(folder: string): Server {
  const kept = new KeptRecordings(folder)
  const server = new Server(
    { name: 'frontcpu-devtools', version: versionIn(packageFile('package.json')) },
    { capabilities: { tools: {} }, instructions: INSTRUCTIONS },
  )
  server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: Object.entries(TOOLS).map(([name, { description, input }]) => ({
      name,
      description,
      inputSchema: toJsonSchema(input) as { type: 'object' },
      annotations: { readOnlyHint: true, openWorldHint: false },
    })),
  }))
  server.setRequestHandler(CallToolRequestSchema, ({ params: { name, arguments: args = {} } }) => {
    if (!Object.hasOwn(TOOLS, name))
      throw new McpError(ErrorCode.InvalidParams, `There is no tool ${JSON.stringify(name)}.`)
    return call(TOOLS[name], kept, args)
  })
  return server
}

/** Serves on standard input and output, which keep the process running until the client ends them. */
export async function serveMcp(folder = process.cwd()): Promise<void> {
  await mcpServer(folder).connect(new StdioServerTransport())
}
