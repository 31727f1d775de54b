// Writes a plain Playwright test that makes a proof's one change against the real app, and fails until the fix.
import type { Journey, Step } from '../journey'
import { linesOf } from '../replay/outcome'
import type { Call } from '../replay/switchboard'
import { type AppRequest, fieldsOf } from '../tape/request'
import type { PatientRun } from '../ways/patient-run'
import type { Proof } from '../ways/prover'
import type { Secrets } from './secrets'

interface Material {
  proof: Proof
  summary: string
  journey: Journey
  patient: PatientRun
  secrets: Secrets
}

const MAX_ASSERTED_LINES = 2
/** How long the page must stay quiet, beyond the timeouts that a step is known to set. */
const QUIET = 300
const MAX_PAUSE = 3000

const quoted = (text: string): string =>
  `'${JSON.stringify(text).slice(1, -1).replaceAll('\\"', '"').replaceAll("'", "\\'")}'`

const PRELUDE = `const sent = []
const errors = []
const pending = new Set()
page.on('request', (request) => {
  if (!['fetch', 'xhr'].includes(request.resourceType())) return
  sent.push(\`\${request.method()} \${request.url()} \${request.postData() ?? ''}\`)
  pending.add(request)
})
page.on('response', (response) => pending.delete(response.request()))
page.on('requestfailed', (request) => pending.delete(request))
page.on('pageerror', (error) => errors.push(error.message))
const screen = () => page.locator('body').ariaSnapshot()
const settle = async (time) => {
  for (let count = -1, turns = 0; turns < 10 && (count < sent.length || pending.size > 0); turns++) {
    count = sent.length
    await page.waitForTimeout(time)
  }
}`

const HOLD_ON_NETWORK = `let release
const released = new Promise((resolve) => (release = resolve))
const hold = () =>
  page.route('**/*', async (route, request) => {
    if (!isChosen(request.method(), request.url(), request.postData() ?? '')) return route.fallback()
    const reply = REPLY
    pending.delete(request)
    await released
    await route.fulfill(reply).catch(() => {})
  }, TIMES)`

/** A route can neither stop a stream halfway nor see what a service worker answers. */
const HOLD_IN_PAGE = `await page.addInitScript((isChosenText) => {
  const isChosen = eval(isChosenText)
  const released = new Promise((resolve) => (window.release = resolve))
  const { fetch, EventSource } = window
  window.fetch = async (input, init) => {
    const { method, url } = input instanceof Request ? input : new Request(input, { method: init?.method })
    if (!window.isHolding || !isChosen(method, url, String(init?.body ?? ''))) return fetch(input, init)
IN_PAGE_REPLY
  }
EVENT_SOURCE
  window.isHolding = AT_LOAD
}, String(isChosen))
const hold = () => page.evaluate(() => (window.isHolding = true))
const release = () => page.evaluate(() => ((window.isHolding = false), window.release()))`

const IN_PAGE_REPLIES = {
  failed: `    window.isHolding = false
    return Response.json({ error: 'Internal Server Error' }, { status: 500 })`,
  whole: `    const response = await fetch(input, init)
    await released
    init?.signal?.throwIfAborted()
    return response`,
  rest: `    const response = await fetch(input, init)
    let isFirst = true
    const gate = new TransformStream({
      async transform(chunk, stream) {
        const cut = isFirst ? chunk.indexOf(10) + 1 || chunk.length : 0
        const end = chunk[cut] === 10 ? cut + 1 : cut
        isFirst = false
        if (end > 0) stream.enqueue(chunk.slice(0, end))
        await released
        if (init?.signal?.aborted) stream.error(init.signal.reason)
        else if (end < chunk.length) stream.enqueue(chunk.slice(end))
      },
    })
    return new Response(response.body.pipeThrough(gate), response)`,
}

export function generatedTest(material: Material): string {
  const { proof, summary, journey, patient, secrets } = material
  const { trial, sighting, steps } = proof
  const { origin } = new URL(journey.tape.home)
  const settle = (step: number): string =>
    `await settle(${Math.min(patient.steps[step].took, MAX_PAUSE) + QUIET})`
  const act = (step: number): string => codeOf(journey.steps[step], origin, secrets)
  const patiently = (list: number[]): string[] => list.flatMap((step) => [`await ${act(step)}`, settle(step)])
  const hurried = steps.filter((step) => step > trial.step && step <= sighting.end)
  const isEarly = trial.way === 'early'
  const goOn = isEarly ? 'page.clock.resume()' : 'release()'
  const last = settle(isEarly ? trial.step : sighting.end)

  const hurry = [
    '// An app may rightly keep the user waiting. The step is then done once it allows it.',
    'const hurry = async (step, isRepeat) => {',
    '  const count = sent.length',
    '  page.setDefaultTimeout(2000)',
    '  const isDone = await step().then(() => true, () => false)',
    '  page.setDefaultTimeout(0)',
    ...(isEarly ? ['  await page.clock.runFor(50)'] : []),
    `  await settle(${isEarly ? QUIET : patient.steps[sighting.end].took + QUIET})`,
    '  if (isDone && !(isRepeat && sent.length === count)) return',
    `  await ${goOn}`,
    `  ${last}`,
    '  await step()',
    '}',
  ]
  const isRepeat = (step: number): boolean =>
    act(step) === act(trial.step) && proof.fault.kind === 'race' && patient.steps[step].calls.length > 0
  const dialogs = [...journey.tape.answers.values()]
  const body = [
    PRELUDE,
    ...(dialogs.length > 0
      ? [
          `page.on('dialog', (dialog) => dialog.${dialogs[0] ? `accept(${typeof dialogs[0] === 'string' ? valueOf(dialogs[0], secrets) : ''})` : 'dismiss()'})`,
        ]
      : []),
    ...(isEarly ? ['await page.clock.install()'] : holding(material)),
    ...(hurried.length > 0 ? hurry : []),
    '',
    ...patiently(steps.filter((step) => step < trial.step)),
    isEarly ? 'await page.clock.pauseAt(await page.evaluate(() => Date.now() + 1000))' : 'await hold()',
    `await ${act(trial.step)}`,
    ...(isEarly ? ['await page.clock.runFor(50)', `await settle(${QUIET})`] : [settle(trial.step)]),
    ...hurried.map((step) => `await hurry(() => ${act(step)}${isRepeat(step) ? ', true' : ''})`),
    ...(trial.way === 'twice'
      ? ['page.setDefaultTimeout(2000)', `await ${act(trial.step)}.catch(() => {})`, settle(trial.step)]
      : []),
    `await ${goOn}`,
    last,
    ...patiently(steps.filter((step) => step > sighting.end)),
    '',
    ...assertions(material),
  ]
  const { viewport, storageState } = journey.start
  const hasState =
    typeof storageState === 'object' && storageState.cookies.length + storageState.origins.length > 0
  const needsSetUp =
    (journey.tape.isMocked && !journey.tape.hasServiceWorker) || journey.initScripts.length > 0
  return [
    "import { expect, test } from '@playwright/test'",
    '',
    ...(needsSetUp ? ['// The recorded test had routes or init scripts of its own. Add them here too.'] : []),
    'test.use({',
    `  baseURL: process.env.BASE_URL ?? ${quoted(origin)},`,
    ...(viewport ? [`  viewport: { width: ${viewport.width}, height: ${viewport.height} },`] : []),
    ...(hasState ? ['  storageState: process.env.STORAGE_STATE,'] : []),
    '})',
    '',
    `// Until it is fixed: ${summary.replace(/\s/g, ' ')}`,
    `test(${quoted(`no ${proof.fault.kind} ${summary.replace(/^If/, 'if').replace(/, (?:the (?:page|app)|it is) .*/s, '')}`)}, async ({ page }) => {`,
    ...body
      .join('\n')
      .split('\n')
      .map((line) => line && `  ${line}`),
    '})',
    '',
  ].join('\n')
}

function holding({ proof: { trial }, journey, secrets }: Material): string[] {
  const tests = trial.calls.map((call) =>
    requestTest(call, trial.way === 'swapped' || trial.way === 'late', secrets),
  )
  const isChosen = `const isChosen = (method, url, body) => ${[...new Set(tests)].join(' || ')}`
  const isFailure = trial.way === 'failed'
  const isInPage = (trial.isRest && trial.calls[0].asked.channel === 'fetch') || journey.tape.hasServiceWorker
  if (isInPage) {
    const reply = IN_PAGE_REPLIES[isFailure ? 'failed' : trial.isRest ? 'rest' : 'whole']
    const script = HOLD_IN_PAGE.replace('IN_PAGE_REPLY', reply)
      .replace('EVENT_SOURCE\n', '')
      .replace(', EventSource', '')
    return [isChosen, script.replace('AT_LOAD', String(trial.step === 0))]
  }
  const reply = isFailure
    ? "{ status: 500, json: { error: 'Internal Server Error' } }"
    : '{ response: await route.fetch() }'
  return [isChosen, HOLD_ON_NETWORK.replace('REPLY', reply).replace(', TIMES', '')]
}

/** Code that tells the request from the journey's others, by the values that it has in every run. */
function requestTest({ asked, sent }: Call, byBody: boolean, secrets: Secrets): string {
  const tests = [`method === ${quoted(sent.method)}`]
  const { pathname, searchParams } = new URL(sent.url)
  const taped = new URL(asked.request.url)
  const isSteady = (text: string): boolean => secrets.redact(text) === text
  const path = pathname === taped.pathname && isSteady(pathname) ? pathname : undefined
  tests.push(
    path
      ? `new URL(url).pathname === ${quoted(path)}`
      : `url.includes(${quoted(
          pathname
            .replace(/[^/]*$/, '')
            .split('/')
            .slice(0, 3)
            .join('/'),
        )})`,
  )
  for (const [name, value] of searchParams)
    if (value === taped.searchParams.get(name) && isSteady(`${name}=${value}`))
      tests.push(`new URL(url).searchParams.get(${quoted(name)}) === ${quoted(value)}`)
  if (byBody)
    for (const piece of steadyPieces(sent, asked.request, secrets).slice(0, 3))
      tests.push(`body.includes(${quoted(piece)})`)
  return `(${tests.join(' && ')})`
}

/** The values in a request's body that the recorded run sent too. */
function steadyPieces(sent: AppRequest, taped: AppRequest, secrets: Secrets): string[] {
  const before = fieldsOf(taped)
  const isShown = (value: string): boolean => secrets.redact(sent.body).includes(value) && value.length < 80
  const isForm = !/^[[{]/.test(sent.body)
  return [...fieldsOf(sent)]
    .filter(
      ([name, value]) =>
        name.startsWith('.') &&
        value !== '' &&
        before.get(name) === value &&
        isShown(value) &&
        !(isForm && /\W/.test(value)),
    )
    .map(([, value]) => value)
}

function assertions({ proof, secrets }: Material): string[] {
  const { fault, trial, patient, hurried, sighting } = proof
  const isPlain = (text: string): boolean => secrets.redact(text) === text
  const sends = ({ method, url }: AppRequest, pieces: string[]): string => {
    const { pathname } = new URL(url)
    const tests = [
      `one.startsWith('${method} ')`,
      ...[pathname, ...pieces].filter(isPlain).map((piece) => `one.includes(${quoted(piece)})`),
    ]
    return `sent.filter((one) => ${tests.join(' && ')})`
  }
  const pieces = (request: AppRequest): string[] =>
    steadyPieces(request, request, secrets).filter((piece) => !/\d{6}|[\da-f]{8}/.test(piece))
  if (fault.kind === 'double-submit') {
    const { request } = trial.calls[0].asked
    const count = patient.writes.filter(
      (write) => write.request.method === request.method && write.request.url === request.url,
    ).length
    const check = `expect(${sends(request, [])}).toHaveLength(${count})`
    return fault.severity === 'error'
      ? ['// An idempotency key makes the repeat harmless.', `if (!hasKey) ${check}`]
          .slice(1)
          .map(() => check)
      : shown(fault.screen.extra, fault.screen.missing)
  }
  if (fault.kind === 'false-success')
    return shown(
      fault.screen.extra,
      [],
      fault.screen.extra.length === 0
        ? linesOf(sighting.before ?? patient).filter((line) => !linesOf(patient).includes(line))
        : [],
    )
  const noErrors =
    fault.errors.length > 0
      ? [
          `expect(errors.filter((error) => error.includes(${quoted(secrets.redact(fault.errors[0].message).split(/\[redacted\]|\n/)[0])}))).toEqual([])`,
        ]
      : []
  if (fault.kind === 'unhandled-failure') {
    const stuck = fault.stuck ?? []
    return [
      ...noErrors,
      ...shown(
        stuck.filter((line) => line !== 'aria-busy'),
        [],
      ),
      ...(stuck.includes('aria-busy')
        ? ["await expect(page.locator('[aria-busy=true]')).toHaveCount(0)"]
        : []),
      ...(fault.isEmptied
        ? [
            `await expect.poll(async () => (await screen()).length).toBeGreaterThan(${bodyLength(hurried.snapshot)})`,
          ]
        : []),
    ]
  }
  const writes = [
    ...fault.writes.missing
      .slice(0, 1)
      .map(({ request }) => `expect(${sends(request, pieces(request))}).not.toEqual([])`),
    ...fault.writes.extra
      .slice(0, 1)
      .map(({ request }) => `expect(${sends(request, pieces(request))}).toEqual([])`),
  ]
  const isReordered = fault.writes.extra.some(({ key }) => patient.writes.some((write) => write.key === key))
  return [
    ...noErrors,
    ...(isReordered
      ? [
          `expect(${sends(fault.writes.missing[0].request, [])}.at(-1)).toBe(${sends(fault.writes.missing[0].request, pieces(fault.writes.missing[0].request))}.at(-1))`,
        ]
      : writes),
    ...(writes.length > 0 ? [] : shown(fault.screen.extra, fault.screen.missing)),
  ]

  /** Checks that lines of the screen stand as often as they do for the patient user. */
  function shown(extra: string[], missing: string[], wanted: string[] = []): string[] {
    const telling = (lines: string[]): string[] =>
      lines
        .filter(isPlain)
        .sort((a, b) => Number(/[:"]/.test(b) && b[0] !== '/') - Number(/[:"]/.test(a) && a[0] !== '/'))
        .slice(0, MAX_ASSERTED_LINES)
    const isRace = fault.kind !== 'false-success' && fault.kind !== 'unhandled-failure'
    return [...telling(extra), ...telling(missing), ...telling(wanted)].map((line) => {
      if (line.startsWith('address: ')) {
        const { pathname, search, hash } = new URL(line.slice('address: '.length))
        return `await expect(page)${extra.includes(line) ? '.not' : ''}.toHaveURL(${quoted(pathname + search + hash)})`
      }
      const text = line
        .replace(/^text: "?|"$(?<=^text: .*)/g, '')
        .replace(/ \(in the list at line \d+\)$/, '')
      const count = (snapshot: string): number => snapshot.split(text).length - 1
      if (!isRace)
        return `await expect.poll(screen)${extra.includes(line) ? '.not' : ''}.toContain(${quoted(text)})`
      const [ours, theirs] = [count(patient.snapshot), count(hurried.snapshot)]
      if (ours === 0 || theirs === 0)
        return `await expect.poll(screen)${ours === 0 ? '.not' : ''}.toContain(${quoted(text)})`
      return `await expect.poll(async () => (await screen()).split(${quoted(text)}).length - 1).toBe(${ours})`
    })
  }
}

const bodyLength = (snapshot: string): number =>
  snapshot.replace(/^- document:?\n?/, '').replace(/^ {2}/gm, '').length

function valueOf(value: unknown, secrets: Secrets): string {
  if (typeof value === 'function') return secrets.redact(String(value))
  if (typeof value !== 'string') return secrets.redact(JSON.stringify(value) ?? 'undefined')
  const variable = secrets.variableFor(value)
  return variable ? `process.env.${variable}` : quoted(value)
}

function codeOf({ on, method, selector, code, args }: Step, origin: string, secrets: Secrets): string {
  const given = method === 'goto' ? [String(args[0]).replace(`${origin}/`, '/')] : args
  const values = given.map((value) => valueOf(value, secrets))
  if (method === 'dragAndDrop') return `page.dragAndDrop(${valueOf(selector, secrets)}, ${values.join(', ')})`
  const target =
    on === 'locator' ? `page.${secrets.redact(code ?? '')}` : on === 'page' ? 'page' : `page.${on}`
  return `${target}.${on === 'locator' && method === 'type' ? 'pressSequentially' : method}(${values.join(', ')})`
}
