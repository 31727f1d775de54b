import { messageOf } from '../../model/errors'
import { printableLines } from '../terminal/printable'

export type Terminal = Pick<Console, 'log' | 'error'>

export class UsageError extends Error {}

export interface CommandOutput {
  /** All that is printed is escaped, since any of it may hold recorded text. */
  print(text: string): void
  complain(message: string): void
}

interface CommandSpec<Arguments> {
  /** The help's first line is the usage. */
  help: string
  read(args: string[]): Arguments
  /** Resolves to the exit code. */
  run(request: Arguments, output: CommandOutput): Promise<number>
  /** The exit code where `run` throws. */
  failure: number
}

/** A mistake in the arguments exits with 2. */
export function defineCommand<Arguments>({ help, read, run, failure }: CommandSpec<Arguments>) {
  return async (args: string[], terminal: Terminal = console): Promise<number> => {
    const output: CommandOutput = {
      print: (text) => terminal.log(printableLines(text)),
      complain: (message) => terminal.error(`frontcpu-devtools: ${printableLines(message)}`),
    }
    if (args.includes('--help') || args.includes('-h')) {
      output.print(help)
      return 0
    }
    let request: Arguments | undefined
    try {
      request = read(args)
      return await run(request, output)
    } catch (fault) {
      const isUsage = request === undefined || fault instanceof UsageError
      output.complain(messageOf(fault) + (isUsage ? `\n${help.split('\n', 1)[0]}` : ''))
      return isUsage ? 2 : failure
    }
  }
}
