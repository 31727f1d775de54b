import { writeFile } from 'node:fs/promises'
import { relative } from 'node:path'
import type { BrowserContext, BrowserContextOptions, TestInfo } from '@playwright/test'
import type { Doubt } from '../../checks/verdict'
import { hunt, parallelFor } from '../../hunt/hunt'
import type { Journey } from '../../hunt/journey'
import { JourneyRecorder } from '../../hunt/record/journey-recorder'
import { unreported } from '../../hunt/record/test-calls'
import type { ContextMaker } from '../../hunt/replay/sealed-context'
import { findingHead, notTriedText } from '../../hunt/report/text'
import {
  type HuntFinding,
  type HuntOptions,
  type HuntResult,
  isInconclusive,
  type NotTried,
} from '../../hunt/result'
import { doubtsText } from '../terminal/finding-lines'
import { counted, printable, printableLines } from '../terminal/printable'
import { failure, frameOf } from './failure'
import { type FrontcpuOptions, huntSettings, isKnown } from './options'
import { proofText, recordProof } from './proof-recording'

const OPT_OUT = 'To leave such a test out of the hunt: test.use({ frontcpu: { hunt: false } }).'
/** The first version with ARIA snapshots and with IndexedDB in a storage state. */
const MIN_PLAYWRIGHT_MINOR = 51
const NO_JOURNEY: NotTried = {
  cause: 'unsupported',
  text: 'The whole test: it loaded no page with goto in a context of its own, so it has no journey to replay.',
}

/** Records the journeys of one test, and hunts them once it has passed. */
export class TestHunter {
  /** The conflicts that watching the test could not settle. */
  readonly undecided: Doubt[] = []
  private readonly recorders = new Map<BrowserContext, { recorder: JourneyRecorder; browser: ContextMaker }>()

  private constructor(
    private readonly options: FrontcpuOptions,
    private readonly baseURL: string | undefined,
    private readonly testInfo: TestInfo,
  ) {}

  /** Nothing for a test that is never to be replayed, or cannot be. */
  static for(
    options: FrontcpuOptions,
    baseURL: string | undefined,
    testInfo: TestInfo,
  ): TestHunter | undefined {
    if (options.enabled === false || options.hunt === false) return undefined
    const { version } = testInfo.config
    const [major, minor] = version.split('.').map(Number)
    if (major > 1 || minor >= MIN_PLAYWRIGHT_MINOR) return new TestHunter(options, baseURL, testInfo)
    if (!huntSettings(options)) return undefined
    throw failure(
      `FrontCPU needs Playwright 1.${MIN_PLAYWRIGHT_MINOR} or later to hunt, and this is ${version}.`,
    )
  }

  /** `browser` makes the contexts of the replays, which Playwright gives the project's options. */
  async record(
    context: BrowserContext,
    browser: ContextMaker | null,
    given: BrowserContextOptions = {},
  ): Promise<void> {
    if (!browser || this.recorders.has(context)) return
    const recorder = await JourneyRecorder.start(context, { baseURL: this.baseURL, ...given })
    this.recorders.set(context, { recorder, browser })
  }

  async finish(): Promise<void> {
    await this.judge(await this.huntAll(() => huntSettings(this.options)))
  }

  /** Hurries only the steps whose work came late. A replay that could not hurry them settles nothing. */
  async settleUndecided(): Promise<void> {
    const { undecided, testInfo } = this
    if (undecided.length === 0 || testInfo.status !== 'passed') return
    const urls = undecided.map(({ conflict }) => conflict?.url)
    const results = await this.huntAll(({ tape }) => {
      const senders = urls.map((url) => tape.exchanges.filter(({ request }) => request.url === url))
      const steps = senders.every((all) => all.length > 0)
        ? senders.flat().map(({ step }) => step)
        : undefined
      return { ways: urls.every(Boolean) ? ['late'] : ['late', 'early'], steps }
    })
    if (results.some(({ tried }) => tried > 0)) return this.judge(results)
    const left = notTriedText({ notTried: results.flatMap(({ notTried }) => notTried) })
    throw failure(
      printableLines(`FrontCPU: ${doubtsText({ outcome: 'cannot-tell', doubts: undecided })}\n${left}`),
    )
  }

  /** Attaches each proof, and throws if there is a fault or if the hunt cannot show that there is none. */
  private async judge(results: HuntResult[]): Promise<void> {
    const { options, testInfo } = this
    if (testInfo.status !== 'passed') return
    const note = (description: string): unknown =>
      testInfo.annotations.push({ type: 'frontcpu', description })
    const notTried = results.length > 0 ? results.flatMap((result) => result.notTried) : [NO_JOURNEY]
    const isNew = ({ kind, request, lines }: HuntFinding): boolean =>
      !options.ignore?.some((known) => isKnown({ kind, request, lines }, known))
    const findings = results.flatMap((result) => result.findings).filter(isNew)
    const texts = new Map<HuntFinding, string>()
    for (const [index, finding] of findings.entries()) texts.set(finding, await this.attach(finding, index))

    const failing = findings.filter(({ severity }) => severity === 'error' || options.failOn === 'warning')
    const warnings = findings.filter((finding) => !failing.includes(finding))
    const left = notTriedText({ notTried })
    note(
      `Hunted ${counted(
        results.reduce((sum, { tried }) => sum + tried, 0),
        'change',
      )} to this test.`,
    )
    for (const warning of warnings) note(printable(`${findingHead(warning)}  ${warning.summary}`))
    if (left) note(printableLines(left))

    const report = (...parts: (string | undefined)[]): string =>
      printableLines(parts.filter(Boolean).join('\n\n'))
    const details = [...texts.values(), left]
    if (failing.length > 0) {
      const kinds = [...new Set(failing.map(({ kind }) => kind))].join(', ')
      throw failure(
        report(`FrontCPU proved ${kinds}.`, ...details),
        frameOf(failing[0].lines.at(0), testInfo),
      )
    }
    if (isInconclusive({ notTried }))
      throw failure(
        report('FrontCPU could not finish hunting this test, so it is no pass.', ...details, OPT_OUT),
      )
    // Terminals do not show the annotations of a test that passes.
    if (warnings.length > 0 || (left && this.recorders.size > 0))
      console.log(report(`FrontCPU hunted “${testInfo.title}”.`, ...details))
  }

  private async huntAll(settingsFor: (journey: Journey) => HuntOptions | undefined): Promise<HuntResult[]> {
    const { options, testInfo } = this
    const parallel = parallelFor(testInfo.config.workers)
    const results: HuntResult[] = []
    for (const [context, { recorder, browser }] of this.recorders) {
      const journey = await recorder.finish()
      if (!journey || testInfo.status !== 'passed') continue
      const settings = { ...settingsFor(journey), parallel, redact: options.redact }
      const maker = (testInfo.project.use.trace ?? 'off') === 'off' ? browser : withLightTraces(browser)
      results.push(await unreported(context, () => hunt(maker, journey, settings)))
    }
    return results
  }

  /** Playwright's report compares two pictures whose names end in `-expected` and `-actual`. It gives the finding's text. */
  private async attach(finding: HuntFinding, index: number): Promise<string> {
    const { kind, patient, hurried, test } = finding
    const [context] = this.recorders.keys()
    const { file: recording, write } = await unreported(context, () =>
      recordProof(finding, this.options.redact),
    )
    const name = `${kind}-${index + 1}`
    const files = [
      [`${name}-expected.png`, 'image/png', patient.picture],
      [`${name}-actual.png`, 'image/png', hurried.picture],
      [`${name}-patient.txt`, 'text/plain', `${patient.address}\n${patient.text}`],
      [`${name}-hurried.txt`, 'text/plain', `${hurried.address}\n${hurried.text}`],
      [`${name}.spec.js`, 'text/plain', test],
      [`${name}.fcpu`, 'application/octet-stream', recording],
    ] as const
    for (const [file, contentType, body] of files.filter(([, , body]) => body)) {
      const path = this.testInfo.outputPath(file)
      await writeFile(path, body ?? '')
      this.testInfo.attachments.push({ name: file, path, contentType })
    }
    const pathOf = (file: string): string => relative(process.cwd(), this.testInfo.outputPath(file))
    return proofText(finding, { write, test: pathOf(`${name}.spec.js`), recording: pathOf(`${name}.fcpu`) })
  }
}

/** Playwright traces every context of a test, and expects to find each trace running when its context closes. */
function withLightTraces(browser: ContextMaker): ContextMaker {
  return {
    async newContext(options) {
      const context = await browser.newContext(options)
      await context.tracing.stop()
      await context.tracing.start()
      return context
    },
  }
}
