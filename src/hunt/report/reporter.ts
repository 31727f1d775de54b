import type { CallSource } from '../../model/call-source'
import { entryOf } from '../../model/collections'
import { firstLineOf } from '../../model/errors'
import { AppLines, lineOf } from '../lines/app-lines'
import { type PageOutcome, writeText } from '../replay/outcome'
import { LiveReader } from '../replay/live-reader'
import { type Onlooker, PagePool } from '../replay/page-pool'
import type { Stage } from '../replay/replay'
import type { AppCall } from '../replay/switchboard'
import type {
  HuntFinding,
  HuntKind,
  HuntOptions,
  HuntResult,
  HuntSeries,
  NotTried,
  Screen,
  Way,
} from '../result'
import { labelOf, typeOf } from '../tape/request'
import { MAX_TAPE_BYTES } from '../tape/tape'
import { AT_ONCE, StepError } from '../ways/driver'
import type { PatientRun } from '../ways/patient-run'
import { isAppsOwn, type Trial } from '../ways/plan'
import type { ProvenTrial, Prover } from '../ways/prover'
import { generatedTest } from './generated-test'
import { linesOfCall } from './own-stacks'
import { Secrets } from './secrets'
import { Sentences } from './sentences'

/** Gathers what a hunt proved and what it left, and puts both into redacted words. */
export class Reporter {
  tried = 0
  private readonly findings = new Map<string, HuntFinding>()
  private readonly proved: HuntSeries['proved']
  /** Each waiting trial is asked about again before every replay. */
  private readonly patientLines = new Map<string, Promise<CallSource[]>>()
  private readonly notTried = new Map<string, NotTried>()
  private readonly secrets: Secrets
  private readonly sentences: Sentences
  private readonly lines: AppLines
  private patient: PatientRun = { steps: [], keepsRecordedPace: false, refused: [] }

  constructor(
    private readonly stage: Stage,
    private readonly options: HuntOptions,
  ) {
    const { journey } = stage
    const { tape } = journey
    this.proved = options.series?.proved ?? new Map()
    this.secrets = new Secrets(journey, options.redact)
    this.secrets.noteTyping([])
    this.sentences = new Sentences(
      journey.steps,
      (step) => this.patient.steps[step]?.look,
      this.secrets.redact,
    )
    this.lines = new AppLines({
      origins: [new URL(tape.home).origin],
      scripts: tape.scriptSteps.keys(),
      textAt: (url) => tape.textAt(url),
    })
    for (const gap of journey.gaps) this.note('unsupported', gap)
    if (tape.isFull)
      this.note('replay', `The whole journey: its tape is over the limit of ${MAX_TAPE_BYTES / 2 ** 20} MB.`)
  }

  notePatientRun(patient: PatientRun): void {
    this.patient = patient
    this.secrets.noteTyping(patient.steps.map(({ look }) => look))
    const { journey, lessons } = this.stage
    if (patient.failure) this.noteUnreplayed(patient.steps.length, patient.failure)
    for (const write of patient.refused)
      this.note(
        'tape',
        `What follows from ${write}: a patient replay sends it, and the recorded run did not.`,
      )
    const own = journey.tape.exchanges.filter(({ request }) => isAppsOwn(request, journey.tape))
    for (const { request, channel, isWrite } of own) {
      const label = labelOf(request)
      if (channel === 'socket')
        this.note(
          'unsupported',
          `The socket ${label.slice('GET '.length)}: its messages were replayed as recorded, and never hurried.`,
        )
      if (channel === 'browser' && isWrite)
        this.note(
          'unsupported',
          `The form that the browser itself sends as ${label}: it was replayed, and never hurried or failed.`,
        )
    }
    const replayed = patient.steps.flatMap(({ calls }) => calls.map(({ asked }) => asked))
    const taped = own.filter(({ channel, step }) => channel !== 'browser' && step < patient.steps.length)
    const unsent = taped.filter(
      ({ request, isWrite }) =>
        !replayed.some((one) =>
          isWrite ? one.key === lessons.keyOf(request) : typeOf(one.request) === typeOf(request),
        ),
    )
    // With none of its requests sent, the app has not really run.
    const cause = unsent.length === taped.length ? 'replay' : 'tape'
    for (const { request } of unsent)
      this.note(cause, `${labelOf(request)}: the recorded run sent it, and a patient replay does not.`)
    for (const label of this.stage.log.unseen)
      this.note(
        'unsupported',
        `${label}: a worker, a popup or a synchronous XHR sent it, so it was never hurried or failed.`,
      )
  }

  noteUnreplayed(step: number, reason: string): void {
    const part = step === 0 ? 'The whole journey' : `The journey from step ${step + 1} on`
    this.note('replay', `${part}: it did not replay where ${this.sentences.step(step)}, since ${reason}.`)
  }

  noteUnfinished(trials?: Trial[]): void {
    const why = this.options.signal?.aborted ? 'the hunt was stopped' : 'the time was up'
    if (!trials) this.note('time', `The whole journey: ${why} before it had been replayed.`)
    for (const trial of trials ?? []) this.noteTrial('time', trial, why)
  }

  /** Anything but a `StepError` is the browser's failure, rather than the app's unsteadiness. */
  noteFailure(trial: Trial, error: unknown): void {
    this.noteTrial(error instanceof StepError ? 'unsteady' : 'replay', trial, firstLineOf(error))
  }

  noteDoubts(trial: Trial, requests: string[]): void {
    this.tried--
    this.noteTrial(
      'tape',
      trial,
      `the tape does not have what the server would then reply to ${requests.join(', ')}`,
    )
  }

  /** Lines are dear to find, so they are compared only where the same type of request has been proved. */
  async isKnown(kind: HuntKind, trial: Trial): Promise<boolean> {
    const places = this.proved.get(this.causeOf(kind, trial))
    return places !== undefined && places.has(await this.placeOf(trial))
  }

  async add(whole: ProvenTrial, prover: Prover): Promise<void> {
    const place = await this.placeOf(whole.trial)
    const places = entryOf(this.proved, this.causeOf(whole.fault.kind, whole.trial), () => new Set())
    if (places.has(place)) return
    places.add(place)
    const finding = await this.findingOf(
      whole.fault.severity === 'error' ? await prover.shorten(whole) : whole,
      prover,
    )
    if (this.findings.has(finding.group)) return
    this.findings.set(finding.group, finding)
    this.options.onFinding?.(finding)
  }

  result(): HuntResult {
    const findings = [...this.findings.values()]
    return {
      findings: findings.sort(
        (a, b) => a.severity.localeCompare(b.severity) || a.summary.localeCompare(b.summary),
      ),
      notTried: [...this.notTried.values()],
      tried: this.tried,
      replays: this.stage.log.replays,
      refused: [...this.stage.log.refused].map(this.secrets.redact),
    }
  }

  private note(cause: NotTried['cause'], text: string): void {
    this.notTried.set(text, { cause, text: this.secrets.redact(text) })
  }

  private noteTrial(cause: NotTried['cause'], trial: Trial, why: string): void {
    this.note(cause, `What happens if ${this.sentences.change(trial)}: ${why}.`)
  }

  /** A kind of fault, with the type of its request or the place where its timeout was set. */
  private causeOf(kind: HuntKind, trial: Trial): string {
    const source = trial.calls.map(({ asked }) => typeOf(asked.request))
    const timer = this.patient.steps[trial.step].timers.at(0)?.stack.split('\n').slice(0, 6).join()
    return `${kind} ${[...new Set(source)].join() || timer}`
  }

  /** Two parts of an app may send the same request, each with a fault of its own. */
  private async placeOf({ way, step, calls: [call] }: Trial): Promise<string> {
    if (!call) return ''
    const [first, caller] = await entryOf(this.patientLines, `${way} ${call.id}`, () =>
      this.linesOfCall(call, way),
    )
    // A patient replay's stack may end before the app's own part does, and then only the control tells.
    return [lineOf(first), caller ? '' : this.patient.steps[step].look?.place].join(':')
  }

  /** A status that is never checked may well be the fault of a function that only hands its reply on. */
  private async linesOfCall(call: AppCall, way: Way): Promise<CallSource[]> {
    const all = this.patient.steps.flatMap(({ calls }) => calls)
    const lines = await linesOfCall(call, all, this.lines, this.stage.journey.tape)
    return way === 'failed'
      ? lines
      : this.lines.fromFirstUse(lines, `${call.stacks.awaited}\n${call.stacks.sent}`)
  }

  private async linesOf({ trial, sighting, fault }: ProvenTrial): Promise<CallSource[]> {
    const timer = this.patient.steps[trial.step].timers.find(({ delay }) => delay > AT_ONCE.delay)
    const call = sighting.calls.at(0)
    const waited = call
      ? await this.linesOfCall(call, trial.way)
      : await this.lines.inStack(timer?.stack ?? '')
    // A `TypeError` is a fault where it is thrown. Any other error is the fault of the caller that lets it go.
    const error = fault.errors.find(({ name }) => name === 'TypeError')
    const thrown = await this.lines.inStack(error?.stack ?? '')
    return [...thrown.slice(0, 1), ...waited]
  }

  private async findingOf(proof: ProvenTrial, prover: Prover): Promise<HuntFinding> {
    const { trial, fault, steps, sighting } = proof
    const { sentences, stage } = this
    const { redact } = this.secrets
    const lines = await this.linesOf(proof)
    const [change, harm] = [sentences.change(trial, sighting.ignored ?? sighting.end), sentences.harm(fault)]
    const screenOf = ({ address, snapshot, notices, picture }: PageOutcome): Screen => ({
      address: redact(address),
      text: redact([snapshot, ...notices.map((notice) => `- notice: ${notice}`)].join('\n')),
      picture,
    })
    const isNoticeShown = fault.kind === 'false-success'
    const source = trial.calls.map(({ asked }) => typeOf(asked.request))
    // Two kinds of request from a line that has callers may share no more than a wrapper that was not recognised.
    const area = lines.length > 1 ? /\/(?!api\b|v\d\b)[^/ ]+/.exec(source[0] ?? '')?.[0] : ''
    const place = lines.map(lineOf)
    return {
      kind: fault.kind,
      severity: fault.severity,
      way: trial.way,
      group: redact([fault.kind, place[0] ?? source[0] ?? sentences.step(trial.step), area].join(' ')),
      summary: `If ${change}, ${harm}.`,
      request: trial.calls.length > 0 ? sentences.request(trial) : undefined,
      steps: steps.map((step) => sentences.step(step)),
      changed: { step: steps.indexOf(trial.step), until: steps.indexOf(sighting.end) },
      patient: screenOf(isNoticeShown ? proof.patientAtOnce : proof.patient),
      hurried: screenOf(isNoticeShown ? proof.hurriedAtOnce : proof.hurried),
      difference: {
        missing: [
          ...fault.screen.missing,
          ...fault.writes.missing.map((write) => `sent: ${writeText(write)}`),
        ].map(redact),
        extra: [
          ...fault.screen.extra,
          ...fault.writes.extra.map((write) => `sent: ${writeText(write)}`),
          ...fault.errors.map(({ message }) => `uncaught: ${message}`),
        ].map(redact),
      },
      lines,
      test: generatedTest({ proof, change, harm, stage, patient: this.patient, secrets: this.secrets }),
      async replay(onlooker: Onlooker) {
        const live = new LiveReader(stage.browser, stage.journey)
        const pool = new PagePool(stage.browser)
        const signal = new AbortController().signal
        await prover
          .replay(proof, onlooker, { ...stage, live, pool, signal })
          .finally(() => Promise.all([live.close(), pool.close()]))
      },
    }
  }
}
