import { join } from 'node:path'
import { EXIT_CODES, type Outcome } from '../../../checks/verdict'
import { type Exploration, explore, type Progress } from '../../../hunt/explore/explore'
import { listed } from '../../../hunt/explore/omissions'
import { findingHead, notTriedText } from '../../../hunt/report/text'
import type { Milliseconds } from '../../../model/clock'
import { counted, printable } from '../../terminal/printable'
import { type CommandOutput, defineCommand } from '../command'
import { DEFAULT_SECONDS, type HuntArguments, readArguments } from './arguments'
import { Browsers } from './browsers'
import { keptJson, keptText, ReportFolder } from './report-folder'

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const
/** `npx` passes on the signal that the terminal has also sent, so one Ctrl+C comes twice. */
const SAME_INTERRUPTION: Milliseconds = 1000

export const hunt = defineCommand({
  help: `Usage: frontcpu-devtools hunt URL [--time SECONDS] [--storage-state FILE] [--out DIR] [--json]

Explores a running app, replays what it did as a hurried user would, and prints each fault that
this proves. It exits with 0 when clean, 1 on findings and 2 when it cannot tell.

  --time SECONDS        stop after this long, counted from the first load (${DEFAULT_SECONDS})
  --ways LIST           any of late,early,swapped,twice,failed (all)
  --seed NUMBER         another order of exploring (1)
  --storage-state FILE  a signed-in user's cookies and storage, as Playwright saves them
  --out DIR             the folder for the report, pictures and tests (a temporary one)
  --fail-on LEVEL       the least severity that fails: error (the default) or warning
  --json                print JSON instead of text
  --allow-writes        let exploring send writes, which changes the app's data
  --allow-remote        let it reach an app or an API that is not on this machine

It uses CHROMIUM_PATH, else an installed Chrome, Edge or Chromium, else Playwright's own.`,
  failure: 2,
  read: readArguments,

  async run(request, output) {
    const folder = new ReportFolder(request.out)
    const exploration = await exploreInto(folder, request, output)
    const { findings, notTried, leftOut, notes, refused, controls, journeys, tried } = exploration
    const errors = findings.filter(({ severity }) => severity === 'error').length
    const failing = request.failOn === 'warning' ? findings.length : errors
    const outcome: Outcome = failing > 0 ? 'faults' : exploration.isConclusive ? 'clean' : 'cannot-tell'
    const kept = folder.kept.toSorted((a, b) => findings.indexOf(a.finding) - findings.indexOf(b.finding))

    const counts = { error: errors, warning: findings.length - errors }
    const verdict = { passed: outcome === 'clean', outcome, counts, findings: kept.map(keptJson) }
    const coverage = { controls, journeys, tried, notTried, leftOut, notes, refused }
    const json = JSON.stringify({ ...verdict, ...coverage }, null, 2)
    const ending = endingOf(exploration, errors)
    folder.write(ending, json)
    const report = folder.path && `Report: ${join(folder.path, 'report.md')}`
    output.print(request.json ? json : [...kept.map(keptText), ending, report].filter(Boolean).join('\n\n'))
    return EXIT_CODES[outcome]
  },
})

async function exploreInto(
  folder: ReportFolder,
  request: HuntArguments,
  { complain }: CommandOutput,
): Promise<Exploration> {
  const browsers = new Browsers()
  const progress = new ProgressLine(complain)
  const stopping = new AbortController()
  function interrupt(): void {
    if (stopping.signal.aborted) return
    progress.say('stopping, with what has been found')
    stopping.abort(new Error('The hunt was interrupted before the page had loaded.'))
    // Playwright kills its browsers when the process exits.
    setTimeout(() => process.once('SIGINT', () => process.exit(130)), SAME_INTERRUPTION).unref()
  }
  for (const signal of SIGNALS) process.on(signal, interrupt)
  try {
    progress.say(`hunting ${new URL(request.url).origin} for up to ${request.time / 1000} s`)
    return await explore({
      ...request,
      launch: browsers.launch,
      signal: stopping.signal,
      onProgress: (counts) => progress.show(counts),
      onFinding(finding) {
        progress.say(`found: ${printable(findingHead(finding))}`)
        return folder.add(finding)
      },
    })
  } finally {
    progress.clear()
    await browsers.close()
    for (const signal of SIGNALS) process.off(signal, interrupt)
  }
}

function endingOf(exploration: Exploration, errors: number): string {
  const { findings, isConclusive, leftOut, notes, controls, journeys, tried } = exploration
  const unsent =
    leftOut.length > 0 &&
    `${counted(leftOut.length, 'step')} would have sent a write, and ${leftOut.length === 1 ? 'was' : 'were'} left out: ${listed(leftOut)}. --allow-writes hunts writes too, and changes the app's data.`
  const found = `${counted(errors, 'error')}, ${counted(findings.length - errors, 'warning')}.`
  const nothing = isConclusive ? 'No faults found in what was tried.' : 'Cannot tell.'
  const effort = `Used ${counted(controls, 'control')}, and tried ${counted(tried, 'change')} in ${counted(journeys, 'journey')}.`
  const blocks = [
    notTriedText(exploration),
    unsent,
    ...notes,
    `${findings.length > 0 ? found : nothing} ${effort}`,
  ]
  return blocks.filter(Boolean).join('\n\n')
}

/** One line that is rewritten in a terminal. A log gets a new one every ten seconds. */
class ProgressLine {
  private readonly start = performance.now()
  private lastLogged = 0

  constructor(private readonly complain: CommandOutput['complain']) {}

  show({ controls, journeys, findings }: Progress): void {
    const seconds = Math.round((performance.now() - this.start) / 1000)
    const text = `${seconds} s: ${counted(controls, 'control')} used, ${counted(journeys, 'journey')} hunted, ${findings} found`
    this.clear()
    if (process.stderr.isTTY) process.stderr.write(text)
    else if (seconds >= this.lastLogged + 10) {
      this.lastLogged = seconds
      this.complain(text)
    }
  }

  say(message: string): void {
    this.clear()
    this.complain(message)
  }

  clear(): void {
    if (process.stderr.isTTY) process.stderr.write('\r\u001b[K')
  }
}
