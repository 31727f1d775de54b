// The pieces of code that a generated test is made of.
import { REDACTED } from '../../redaction/names'
import type { Step } from '../journey'
import { type AppRequest, fieldsOf } from '../tape/request'
import type { Secrets } from './secrets'

const MAX_MATCHED_BODY_LENGTH = 1000
/** Stands for any text in a request's pattern. */
const ANYTHING = REDACTED

export const WATCH_PAGE = `const sent = []
const errors = []
const pending = new Set()
const textOf = (request) => \`\${request.method()} \${request.url()} \${request.postData() ?? ''}\`
page.on('request', (request) => {
  if (!['fetch', 'xhr'].includes(request.resourceType())) return
  sent.push(textOf(request))
  pending.add(request)
})
page.on('response', (response) => pending.delete(response.request()))
page.on('requestfailed', (request) => pending.delete(request))
page.on('pageerror', (error) => errors.push(error.message))
const screen = async () => {
  const snapshots = page.frames().map((frame) => frame.locator(':root').ariaSnapshot().catch(() => ''))
  return (await Promise.all(snapshots)).join('\\n').replace(/^ +/gm, '')
}
const settle = async (time) => {
  for (let count = -1, turns = 0; turns < 10 && (count < sent.length || pending.size > 0); turns++) {
    count = sent.length
    await page.waitForTimeout(time)
  }
}`

export const HOLD_ON_NETWORK = `await page.route('**/*', async (route, request) => {
  if (!isChosen(textOf(request))) return route.fallback()
  const response = await route.fetch()
  pending.delete(request)
  await released
  await route.fulfill({ response }).catch(() => {})
})`

export const FAIL_ON_NETWORK = `await page.route('**/*', (route, request) =>
  isChosen(textOf(request)) ? route.fulfill({ status: 500, json: { error: 'Internal Server Error' } }) : route.fallback(),
)`

/** A route can neither stop a stream halfway nor see what a service worker answers. */
const inPage = (reply: string): string => `await page.exposeFunction('isChosen', isChosen)
await page.exposeFunction('released', () => released)
await page.addInitScript(() => {
  const { fetch } = window
  window.fetch = async (input, init) => {
    const request = new Request(input, init)
    if (!(await window.isChosen(\`\${request.method} \${request.url} \${await request.clone().text()}\`))) return fetch(request)
${reply}
  }
})`

export const FAIL_IN_PAGE = inPage(
  `    return Response.json({ error: 'Internal Server Error' }, { status: 500 })`,
)

export const HOLD_IN_PAGE = inPage(`    const response = await fetch(request)
    await window.released()
    request.signal.throwIfAborted()
    return response`)

export const HOLD_REST_IN_PAGE = inPage(`    const response = await fetch(request)
    let isFirst = true
    const afterFirstMessage = new TransformStream({
      async transform(chunk, stream) {
        let end = isFirst ? chunk.indexOf(10) + 1 || chunk.length : 0
        if (isFirst && chunk[end] === 10) end++
        if (isFirst) stream.enqueue(chunk.slice(0, end))
        isFirst = false
        await window.released()
        request.signal.throwIfAborted()
        if (end < chunk.length) stream.enqueue(chunk.slice(end))
      },
    })
    return new Response(response.body.pipeThrough(afterFirstMessage), response)`)

export function quoted(text: string): string {
  return `'${JSON.stringify(text).slice(1, -1).replaceAll('\\"', '"').replaceAll("'", "\\'")}'`
}

export function valueCode(value: unknown, secrets: Secrets): string {
  if (typeof value === 'function') return secrets.redact(String(value))
  if (typeof value !== 'string') return secrets.redact(JSON.stringify(value) ?? 'undefined')
  const variable = secrets.variableFor(value)
  return variable ? `process.env.${variable}` : quoted(value)
}

export function stepCode(
  { on, method, selector, code, args }: Step,
  origin: string,
  secrets: Secrets,
): string {
  const given = method === 'goto' ? [String(args[0]).replace(`${origin}/`, '/')] : args
  const values = given.map((value) => valueCode(value, secrets)).join(', ')
  if (method === 'dragAndDrop') return `page.dragAndDrop(${valueCode(selector, secrets)}, ${values})`
  if (on !== 'locator') return `${on === 'page' ? 'page' : `page.${on}`}.${method}(${values})`
  const locator = code && secrets.redact(code) === code ? code : `locator(${valueCode(selector, secrets)})`
  return `page.${locator}.${method === 'type' ? 'pressSequentially' : method}(${values})`
}

/** A regular expression for a request as `sent` lists it. Secrets match anything, as do values that `varies` picks. */
export function requestPattern(
  request: AppRequest,
  varies: (name: string, value: string) => boolean,
  secrets: Secrets,
): string {
  const { method, url, body, headers } = request
  const { pathname, search } = new URL(url)
  // A form without a type of its own may be sent in parts, which read differently.
  const isBodyKnown =
    body.length <= MAX_MATCHED_BODY_LENGTH && (/^$|^[[{]/.test(body) || 'content-type' in headers)
  let text = `${secrets.redact(pathname + search)} ${isBodyKnown ? secrets.redact(body) : ANYTHING}`
  for (const [name, value] of fieldsOf(request))
    if (value && varies(name, value))
      text = text.replaceAll(value, ANYTHING).replaceAll(encodeURIComponent(value), ANYTHING)
  const escaped = text
    .split(ANYTHING)
    .map((piece) => new RegExp(piece.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&')).source)
  return `/^${method} \\S*?${escaped.join('.*').replaceAll('(?:)', '')}$/s`
}
