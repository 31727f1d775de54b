// Writes a plain Playwright test that makes a proof's one change against the real app, and fails until the fix.
import type { Milliseconds } from '../../model/clock'
import type { Stage } from '../replay/replay'
import { bodyOf } from '../tape/request'
import type { AskedRequest } from '../tape/tape-player'
import type { PatientRun } from '../ways/patient-run'
import type { ProvenTrial } from '../ways/prover'
import type { Secrets } from './secrets'
import { assertionsOf } from './test-assertions'
import * as code from './test-code'

export interface Material {
  proof: ProvenTrial
  /** The two halves of the finding's sentence. */
  change: string
  harm: string
  stage: Stage
  patient: PatientRun
  secrets: Secrets
}

/** How long the page must stay quiet, beyond the timeouts that a step is known to set. */
const QUIET: Milliseconds = 300
const MAX_PAUSE: Milliseconds = 3000

export function generatedTest(material: Material): string {
  const { proof, change, harm, stage, secrets } = material
  const { tape, start, initScripts } = stage.journey
  const { viewport, storageState } = start
  const hasState =
    typeof storageState === 'object' && storageState.cookies.length + storageState.origins.length > 0
  const needsSetUp = (tape.isMocked && !tape.hasServiceWorker) || initScripts.length > 0
  const assertions = assertionsOf(proof, (asked) => patternOf(asked, material), secrets)
  const body = [
    code.WATCH_PAGE,
    ...setUp(material),
    '',
    ...steps(material),
    '',
    `// Until it is fixed, ${harm.replace(/\s/g, ' ')}.`,
    ...assertions,
  ]
  return [
    "import { expect, test } from '@playwright/test'",
    '',
    needsSetUp && '// The recorded test had routes or init scripts of its own. Add them here too.',
    'test.use({',
    `  baseURL: process.env.BASE_URL ?? ${code.quoted(new URL(tape.home).origin)},`,
    viewport && `  viewport: { width: ${viewport.width}, height: ${viewport.height} },`,
    hasState && '  storageState: process.env.STORAGE_STATE,',
    '})',
    '',
    `test(${code.quoted(`no ${proof.fault.kind} if ${change}`)}, async ({ page }) => {`,
    body.join('\n').replace(/^(?=.)/gm, '  '),
    '})\n',
  ]
    .filter((line) => typeof line === 'string')
    .join('\n')
}

/** The page makes some values up each time, and the server gives a new id to each thing that the journey creates. */
function patternOf({ request }: AskedRequest, { stage: { journey, lessons }, secrets }: Material): string {
  const isCreatedId = (name: string, value: string): boolean => {
    if (!/^\/|id$/i.test(name) || !/^[\w-]+$/.test(value)) return false
    const id = new RegExp(`id"\\s*:\\s*"?${value}\\b`, 'i')
    const first = journey.tape.exchanges.find(({ parts }) => id.test(bodyOf(parts).toString()))
    return Boolean(
      first &&
      first.request.method === 'POST' &&
      first.isWrite &&
      !(first.request.url + first.request.body).includes(value),
    )
  }
  return code.requestPattern(
    request,
    (name, value) => lessons.isChanging(request, name) || isCreatedId(name, value),
    secrets,
  )
}

function setUp(material: Material): string[] {
  const {
    proof: { trial, fault },
    stage: {
      journey: { tape },
    },
    secrets,
  } = material
  const [answer] = tape.answers.values()
  const reply = answer ? `accept(${answer === true ? '' : code.valueCode(answer, secrets)})` : 'dismiss()'
  const dialogs = answer === undefined ? [] : [`page.on('dialog', (dialog) => dialog.${reply})`]
  if (trial.way === 'early')
    return [...dialogs, 'await page.clock.install()', 'const release = () => page.clock.resume()']

  const isInPage = (trial.isRest && trial.calls[0].asked.channel === 'fetch') || tape.hasServiceWorker
  const hold = isInPage ? (trial.isRest ? code.HOLD_REST_IN_PAGE : code.HOLD_IN_PAGE) : code.HOLD_ON_NETWORK
  const fail = isInPage ? code.FAIL_IN_PAGE : code.FAIL_ON_NETWORK
  const tests = trial.calls.map(({ asked }) => `${patternOf(asked, material)}.test(text)`).join(' || ')
  return [
    ...dialogs,
    '// The next `left` requests of this shape get the change.',
    'let release',
    'const released = new Promise((resolve) => (release = resolve))',
    'let left = 0',
    `const isChosen = (text) => (${tests}) && left-- > 0`,
    trial.way === 'failed' ? fail : hold,
    ...(fault.kind === 'double-submit'
      ? [
          'let hasIdempotencyKey = false',
          "page.on('request', (request) => (hasIdempotencyKey ||= /idempoten(cy|ce|t)[-_]?(key|token|id)/i.test(Object.keys(request.headers()) + textOf(request))))",
        ]
      : []),
  ]
}

function steps({ proof, stage: { journey }, patient, secrets }: Material): string[] {
  const { trial, sighting } = proof
  const { way, step } = trial
  const act = (index: number): string =>
    code.stepCode(journey.steps[index], new URL(journey.tape.home).origin, secrets)
  const settle = (index: number): string =>
    `await settle(${Math.min(patient.steps[index].took, MAX_PAUSE) + QUIET})`
  const pause = (index: number): string[] =>
    way === 'early' ? ['await page.clock.runFor(50)', `await settle(${QUIET})`] : [settle(index)]
  const patiently = (indexes: number[]): string[] =>
    indexes.flatMap((index) => [`await ${act(index)}`, settle(index)])
  const goOn = [
    'await release()',
    settle(patient.steps[step].took > patient.steps[sighting.end].took ? step : sighting.end),
  ]

  /** An app may rightly keep the user waiting, or ignore a repeat. The step is then done once it is ready. */
  function hurriedly(index: number): string[] {
    const isRepeat = act(index) === act(step) && patient.steps[index].calls.length > 0
    return [
      ...(isRepeat ? [`const before${index} = sent.length`] : []),
      `const isDone${index} = await ${act(index)}.then(() => true, () => false)`,
      ...pause(index),
      `if (!isDone${index}${isRepeat ? ` || sent.length === before${index}` : ''}) {`,
      ...['// The app keeps the user waiting, which is sound.', ...goOn, `await ${act(index)}`].map(
        (line) => `  ${line}`,
      ),
      '}',
    ]
  }

  return [
    ...patiently(proof.steps.filter((index) => index < step)),
    way === 'early'
      ? 'await page.clock.pauseAt(await page.evaluate(() => Date.now() + 2000))'
      : `left = ${way === 'twice' ? 2 : trial.calls.length}`,
    `await ${act(step)}`,
    ...pause(step),
    'page.setDefaultTimeout(3000)',
    ...proof.steps.filter((index) => index > step && index <= sighting.end).flatMap(hurriedly),
    ...(way === 'twice' ? [`await ${act(step)}.catch(() => {})`, settle(step)] : []),
    ...goOn,
    ...patiently(proof.steps.filter((index) => index > sighting.end)),
  ]
}
