import { McpServer } from '@modelcontextprotocol/server'
import { serveStdio } from '@modelcontextprotocol/server/stdio'
import { toStandardJsonSchema } from '@valibot/to-json-schema'
import { messageOf } from '../../model/errors'
import { KeptRecordings } from '../relay/kept-recordings'
import { packageFile, versionIn } from '../server/package-files'
import { TOOLS } from './tools'

const MAX_ERROR = 1_000
const INSTRUCTIONS =
  'Reads what FrontCPU DevTools recorded of the web app in this project under its Vite dev server. Start with ' +
  'get_findings. Paths are relative to the Vite root. The tools only read: use the app in a browser to record more.'

export function mcpServer(folder: string): McpServer {
  const kept = new KeptRecordings(folder)
  const server = new McpServer(
    { name: 'frontcpu-devtools', version: versionIn(packageFile('package.json')) },
    { instructions: INSTRUCTIONS },
  )
  const annotations = { readOnlyHint: true, openWorldHint: false }
  for (const [name, { description, input, run }] of Object.entries(TOOLS)) {
    server.registerTool(
      name,
      { description, annotations, inputSchema: toStandardJsonSchema(input) },
      (args) =>
        run(kept, args as never).then(
          (lines) => ({ content: [{ type: 'text' as const, text: lines.join('\n') }] }),
          (error: unknown) => ({
            isError: true,
            content: [{ type: 'text' as const, text: messageOf(error).slice(0, MAX_ERROR) }],
          }),
        ),
    )
  }
  return server
}

/**
 * Serves on standard input and output, which keep the process running until the client ends them. The client's
 * first message chooses the revision of the protocol.
 */
export function serveMcp(folder = process.cwd()): void {
  serveStdio(() => mcpServer(folder))
}
