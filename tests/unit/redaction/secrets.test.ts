import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { parametersOf } from '../../../src/redaction/arguments'
import { isSignIn, tokensIn } from '../../../src/redaction/handed-secrets'
import { secrecyOf } from '../../../src/redaction/names'
import { newIdPrefix, uniqueId } from '../../../src/model/unique-id'
import { copyEvent } from '../../../src/capture/copy-event'
import { encodeEvents } from '../../../src/recording/segment/event-encoder'
import { EventWriter } from '../../../src/recording/segment/event-writer'
import { redactedSegments } from '../../../src/recording/segment/redact-stored'
import { Segment } from '../../../src/recording/segment/segment'

const X = 'Zq7xW2mKp9Lt'
const HEX = '9944b09199c62bcf9418ad846dd0e4bbdfc6ee4b'
const UUID = '3f2504e0-4f89-41d3-9a0c-0305e82c3301'
const JWT = `eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.${X}`
const event = (payload, fields = {}) => ({ eventType: 'custom', timestamp: 1, payload, ...fields })
const eventsOf = (segment) => Array.from({ length: segment.count }, (_, index) => segment.event(index))
const stored = (...events) => eventsOf(new Segment(encodeEvents(events)[0]))
const kept = (payload) => stored(event(payload))[0].payload
const storedText = (...events) => encodeEvents(events)[0].text

describe('by name and by shape', () => {
  test.each([
    { password: { first: X } },
    { tokens: [X] },
    [[{ name: 'password', value: X }]],
    [[{ op: 'replace', path: '/user/password', value: X }]],
    { key: 'apiKey', value: { stringValue: X } },
    [['password', X]],
    `<password>${X}</password>`,
    `<s:Envelope><wsse:Password Type="text"><![CDATA[${X}]]></wsse:Password></s:Envelope>`,
    `<input name="password" type="text" value="${X}">`,
    `<param><name>password</name> <value>${X}</value></param>`,
    `<body>&lt;password&gt;${X}&lt;/password&gt;</body>`,
    `{"xml":"\\u003cpassword\\u003e${X}\\u003c/pass…`,
    { query: 'mutation ($p: String) { login(password: $p) }', variables: { p: X } },
    { type: 'auth/setToken', payload: X },
    [['auth', X]],
    { headers: { newpass: X, 'x-session-id': X } },
    `CONNECT\npasscode:${X}\nlogin:me`,
    `Invalid token '${X}'`,
    `https://a.test/share#s=${X}`,
    `<user password='${X}'/>`,
    `<meta name="csrf-token" content="${X}">`,
    `--b\r\nContent-Disposition: form-data; name="password"\r\n\r\n${X}\r\n--b--`,
    `mutation { login(email: "a@b.test", password: "a \\" ${X}") { token } }`,
    `mutation { login(password: """${X}""") }`,
    JSON.stringify({ query: `mutation { login(input: {password: "${X}"}) }` }),
    JSON.stringify({ body: JSON.stringify({ user: JSON.stringify({ password: X }) }) }),
    `{"pass\\u0077ord":"${X}"}`,
    `HTTP 500: {"detail":[{"value":"${X}","name":"password"}]}`,
    `HTTP 500: {"user":{"password":{"first":"${X}","second":"${X.slice(0, 3)}…`,
    `{"a":"{\\"token\\":\\"${X}\\",\\"b\\":\\"…`,
    `[{"name":"password","value":"${X}"},{"na…`,
    `/api?input=${encodeURIComponent(JSON.stringify({ password: X }))}`,
    new URL(`https://a.test/?q={"password":"${X}"}`).href,
    `/a?state=${btoa(JSON.stringify({ token: X }))}`,
    `user=me&password=it's${X}`,
    `password=a b#"${X}&user=me`,
    `user%5Bpassword%5D=${X}`,
    `password: ${X}\nuser: me`,
    `{ password: '${X}', user: 'me' }`,
    `tokens: ["${X}"]`,
    `form["password"] = "${X}"`,
    `Wrong password: ${X}`,
    `Cookie: theme=dark; sid=${X}`,
    { 'X-Auth': X },
    { Authentication: X },
    { 'x-functions-key': X },
    { 'Ocp-Apim-Subscription-Key': X },
    { oldPass: X },
    { newPwd: X },
    { pass2: X },
    { 密码: X },
    `https://a.test/blob?sv=2020&sig=${X}`,
    `https://a.test/maps?key=${X}`,
    { queryString: [{ name: 'key', value: X }] },
    `https://a.test/back?code=${X}&state=abc`,
    `grant_type=authorization_code&code=${X}`,
    { code: X, client_id: 'app' },
    { code_verifier: X },
    `https://a.test/#access_token=${X}`,
    `https://a.test/#/reset?token=${X}`,
    `https://a.test/note#${X}`,
    `https://a.test/verify/${JWT}/done`,
    `https://a.test/reset-password/${X}${X}`,
    `wss://a.test/live?token=${X}`,
    `the key sk_live_${X} was refused`,
    `-----BEGIN RSA PRIVATE KEY-----\n${X}\n-----END RSA PRIVATE KEY-----`,
  ])('%j', (payload) => {
    expect(storedText(event({ payload }))).not.toContain(X)
    expect(kept({ payload })).not.toEqual({ payload })
    expect(kept(kept({ payload }))).toEqual(kept({ payload }))
  })

  test.each([
    {
      author: 'Ada',
      authority: 'x',
      tokenCount: 3,
      max_tokens: 4096,
      tokenType: 'Bearer',
      passengers: 2,
      compass: 'N',
    },
    { code: '94107', state: 'CA' },
    { card: { number: 12 }, number: '4242424242424241', access: 'read-write', refresh: 30 },
    { code: 'SW1A 1AA', state: 'London' },
    { code: 'ERR_BAD_RESPONSE_500', key: 'Enter', pin: 'left', signature: 'Yours, Ada' },
    { auth: { user: { name: 'Ada' } }, passwordError: 'Too short', credentials: 'include' },
    { 'Idempotency-Key': '3f2a-77b1-0000-1111-2222', 'X-Request-Id': X, nextPageToken: X },
    [['token:1', 'task:2']],
    'https://a.test/towns?code=94107&author=ada&sort=key#section-2',
    'https://a.test/#/todos/12',
    'https://a.test/docs#Getting_started',
    'mutation Login($password: String!) { login(password: $password) { token } }',
    'password: must be at least 8 characters',
    'Unexpected token < in JSON; expected <token> here',
    'at refreshToken (http://a.test/src/token.ts:12:3)',
    'password:change',
    '{ "id": 12345678901234567890,\n  "title": "100% done" }',
    '<author>Ada</author>',
    '&lt;name&gt;author&lt;/name&gt;',
    'The token expired yesterday',
    'https://a.test/#tab=settings',
    { cookieRecipe: 'oats', ticket: 'ABC-123456', key: ['auth', 'user'] },
    'Basic information about the bearer of bad news',
  ])('%j stays', (payload) => expect(kept({ payload })).toEqual({ payload }))

  test.each([{ card: { number: '1234 5678 9012 3456' } }, { pan: 4242424242424242 }, { refresh: HEX }])(
    '%j goes, by its name and its value together',
    (payload) => expect(JSON.stringify(kept({ payload }))).not.toMatch(/\d{4}/),
  )

  test('a secret goes, and its neighbours stay, in any nesting and encoding', () => {
    const neighbours = { author: 'AdaLovelace', tokenCount: 7654321, code: '94107' }
    const name = fc.constantFrom(
      'password',
      'newPwd',
      'oldPass',
      'X-Auth',
      'access_token',
      'clientSecret',
      'apiKey',
    )
    const json = (value) => (typeof value === 'string' ? value : JSON.stringify(value))
    const holder = fc.constantFrom(
      (name, secret) => ({ ...neighbours, [name]: secret }),
      (name, secret) => [neighbours, { name, value: secret }],
      (name, secret) =>
        String(
          new URLSearchParams({
            author: neighbours.author,
            [name]: secret,
            tokenCount: '7654321',
            code: '94107',
          }),
        ),
      (name, secret) => `<a><author>AdaLovelace</author><${name}>${secret}</${name}><n>7654321 94107</n></a>`,
      (name, secret) =>
        `mutation { save(author: "AdaLovelace", ${name}: ${JSON.stringify(secret)}, tokenCount: 7654321, code: "94107") }`,
    )
    const wrapper = fc.constantFrom(
      (inner) => ({ data: inner }),
      (inner) => [1, inner, 'x'],
      (inner) => JSON.stringify(inner),
      (inner) => `https://a.test/search?q=${encodeURIComponent(json(inner))}&page=2`,
      (inner) => String(new URLSearchParams({ variables: json(inner) })),
      (inner) => `Request failed: ${JSON.stringify({ sent: inner })} (500)`,
    )
    const oddities = fc.string({ unit: fc.constantFrom(...` '"&=#%+\\/{}[],:;é密`), maxLength: 4 })
    const property = fc.property(
      name,
      holder,
      fc.array(wrapper, { maxLength: 4 }),
      oddities,
      (name, hold, wrappers, odd) => {
        const payload = wrappers.reduce((inner, wrap) => wrap(inner), hold(name, `front1x${odd}${X}`))
        const text = JSON.stringify(kept({ payload }))
        expect(text).not.toMatch(new RegExp(`${X}|front1x`))
        for (const neighbour of Object.values(neighbours)) expect(text).toContain(String(neighbour))
      },
    )
    fc.assert(property, { seed: 16, numRuns: 600 })
  })

  test.each(['{"', 'a=', 'password:', '<token> ', '%25', '"\\', 'eyJ', '/a#', 'name="token" ', '['])(
    'a text of 20,000 times %s is read to its end',
    (part) => {
      const [{ text }] = encodeEvents([event(`${part.repeat(20_000)} ${JWT}`)], {
        limits: { values: 9, reserved: 0, items: 9, depth: 9, stringLength: Infinity, textLength: Infinity },
      })
      expect(text).not.toContain(X)
    },
  )
})

describe('by value', () => {
  test('once seen under a name it goes everywhere, in earlier events and other spellings too', () => {
    const secret = `${X} &"é`
    const elsewhere = [
      secret,
      `/a/${encodeURIComponent(secret)}`,
      `no: ${JSON.stringify(secret)}`,
      btoa(unescape(encodeURIComponent(secret))),
      { [secret]: 1 },
    ]
    const text = storedText(
      event(elsewhere, { instructionType: `GET /${secret}` }),
      event({ password: secret }),
    )
    expect(text).not.toMatch(new RegExp(`${X}|${btoa(X)}`))
  })

  test('a short one never takes a word of the recorder', () => {
    const payload = { origin: 'user', place: 'user', payload: { password: 'user', again: 'user' } }
    expect(kept(payload)).toEqual({ ...payload, payload: { password: '[redacted]', again: '[redacted]' } })
  })

  test.each([
    ['hunter2', 'ann:hunter2', 'ann:redacted'],
    ['hunter2', '/a?as=ann%3Ahunter2', '/a?as=ann:redacted'],
    ['hunter2', btoa('ann:hunter2'), '[redacted]'],
    ['hunter2', 'hunter23 and ahunter2'],
    ['user', '{"user":"a user"} /a?user=user', '{"user":"a redacted"} /a?user=redacted'],
    ['admin', '/admin-panel/admin.js'],
    ['482 913', '/verify/otp-482913', '/verify/otp-redacted'],
    ['482913', [...'482913'], Array(6).fill('[redacted]')],
    ['4829', 'a=4&b=8&c=2&d=9', 'a=redacted&b=redacted&c=redacted&d=redacted'],
    ['4711', ['k3x9-4711', 'v1.4711', [4, 7, 1, 1]]],
    ['4242 4242 4242 4242', 4242424242424242, '[redacted]'],
    ['378282246310005', 'with 3782-822463-10005', 'with redacted'],
  ])('once %s is a secret, %j is %j', (password, given, expected = given) => {
    expect(kept({ payload: { password, given } }).payload.given).toEqual(expected)
  })

  test.each([
    ['token', 'abc123', ['abc123']],
    ['t', `"${HEX}"`, [HEX]],
    ['connect.sid', `s:${UUID}`, [`s:${UUID}`]],
    ['persist:root', JSON.stringify({ me: JSON.stringify({ id: UUID, refresh: HEX }) }), [HEX]],
    ['sb-auth-token', JSON.stringify({ value: HEX, user: { id: UUID, email: 'a1@b.test' } }), [HEX]],
    ['state', JSON.stringify({ notes: 'x '.repeat(200_000), accessToken: X }), [X]],
    ['', { key: HEX, items: [{ key: `${HEX}0` }], user: { key: UUID } }, [HEX]],
    ['', `access_token=${X}&scope=repo2024`, [X]],
    ['', HEX, [HEX]],
    ['theme', 'solarized-dark-2024', []],
    ['userId', HEX, []],
    ['lastOpened', UUID, []],
    ['lastPost', 'my-first-post-about-vue-3-in-2024-and-after', []],
    ['tokenExpiry', '2026-01-01T10:00:00Z', []],
    ['app', JSON.stringify({ commit: HEX, access: 'read-only', refresh: '30s' }), []],
  ])('the stored entry or sign-in %s, number %#', (name, value, expected) => {
    expect(tokensIn(name, value, true)).toEqual(expected)
  })

  test.each([
    [{ user: { name: 'Ada', token: X } }, [X]],
    [{ access: HEX, key: `${HEX}0` }, [HEX]],
    [`{"expires_in":3600,"access_token": "${X}","scope":"read1 write"}`, [X]],
    [{ password: 'Passwortbestaetigung', tokenType: 'Bearer2024', id: X, file: HEX }, []],
  ])('any other reply, %j, makes %j known', (body, expected) => {
    expect(tokensIn('', body, false)).toEqual(expected)
  })

  test.each([
    ['/dj-rest-auth/login/', undefined, true],
    ['/api/token/refresh/?v=2', undefined, true],
    ['/graphql', '{"variables":{"password":"x"}}', true],
    ['/api/todos', '{"title":"Milk"}', false],
  ])('%s with %s is a sign-in: %s', (path, shown, expected) => {
    expect(isSignIn({ url: `https://auth.test${path}`, body: { shown } })).toBe(expected)
  })

  test("no new id is a secret's name", () => {
    const ids = Array.from({ length: 2_000 }, () => newIdPrefix() + uniqueId())
    expect(ids.filter((id) => secrecyOf(id) !== 'harmless')).toEqual([])
  })

  test('a long one goes where only its start was kept', () => {
    const secret = X.repeat(20)
    const places = [`['me', '${secret.slice(0, 100)}…]`, `Bad: ${secret.slice(0, 30)}`]
    expect(storedText(event({ token: secret }), event(places))).not.toContain(X)
  })

  test.each(['token123-4', 'secret01-2', 's3secret-1', '2fatoken-1', 'pass2024-1', 'jwt12345-6'])(
    "an app's %s is a secret's name, though it has the shape of one of the recorder's ids",
    (name) => expect(kept({ [name]: X })).toEqual({ [name]: '[redacted]' }),
  )

  test.each(['1l0p1jwt', 'pw3k9x2m', 'x4otp7ab', 'k2mz9sig', 'a1passz9'])(
    "the first release's ids stay when their random part, %s, spells a secret's name",
    (prefix) => {
      const ids = [`${prefix}-5`, `${prefix}-7`, `r-${prefix}-8`]
      const payload = { blockedBy: ids.slice(0, 2), [ids[0]]: 'waiting', message: `${ids[2]}: cancelled` }
      const events = ids.map((instructionId) => event(payload, { instructionId }))
      expect(stored(...events)).toMatchObject(events)
      expect(kept({ 'password-1': X, [`${ids[0]}.token`]: `${X}2` })).toEqual({
        'password-1': '[redacted]',
        [`${ids[0]}.token`]: '[redacted]',
      })
    },
  )

  test("a server's words about a password are not hunted as one", () => {
    expect(
      kept({ errors: { password: ["can't be blank"], email: ["can't be blank"] } }).errors.email,
    ).toEqual(["can't be blank"])
  })
})

describe('arguments, writes and roots', () => {
  test.each([
    [(email, password) => [email, password], ['a@b.test', '[redacted]']],
    [
      async function (/* who, */ user = Math.max(1, 2), { remember }, newPwd = ')') {
        return [user, remember, newPwd]
      },
      ['a@b.test', 'y', '[redacted]'],
    ],
    [new Function('return token => token')(), ['[redacted]']],
    [
      {
        save(id, ...secrets) {
          return [id, secrets]
        },
      }.save,
      ['a@b.test', '[redacted]', '[redacted]'],
    ],
    [(author, code) => [author, code], ['a@b.test', 'y']],
  ])('%s is recorded with %j', (action, expected) => {
    const args = expected.map((shown, index) => (shown === '[redacted]' ? `${X}${index}` : shown))
    const payload = {
      payload: args.length > 1 ? args : args[0],
      parameters: parametersOf(action, args.length),
    }
    const [created] = stored(event(payload, { eventType: 'instruction.created', instructionType: 'act' }))
    expect(created.payload).toStrictEqual({ payload: args.length > 1 ? expected : expected[0] })
  })

  test.each([
    ['auth.login', ['a@b.test', 'pw123'], ['a@b.test', '[redacted]']],
    ['auth/signIn', ['ada', 'pw123', true], ['ada', '[redacted]', true]],
    ['setToken', 'abc', '[redacted]'],
    ['auth.requestPasswordReset', ['a@b.test'], ['a@b.test']],
    ['course.register', ['maths', 'Ada'], ['maths', 'Ada']],
    ['POST /login', 'text', 'text'],
  ])('with no parameter names, %s(%j) is judged by its own name', (instructionType, payload, expected) => {
    const [created] = stored(event({ payload }, { eventType: 'instruction.created', instructionType }))
    expect(created.payload.payload).toEqual(expected)
  })

  test.each([
    [
      { place: 'form.password', before: 'p', after: 'pw' },
      { before: '[redacted]', after: '[redacted]' },
    ],
    [
      { place: 'token', before: null, after: { a: X }, changes: [{ path: 'a', after: X }] },
      { before: null, after: '[redacted]', changes: [{ after: '[redacted]' }] },
    ],
    [
      {
        place: 'form',
        changes: [
          { path: '[id=3].password', before: 'p' },
          { path: 'name', after: 'Ada' },
        ],
      },
      { changes: [{ before: '[redacted]' }, { after: 'Ada' }] },
    ],
    [{ place: 'auth.user', after: { name: 'Ada' } }, { after: { name: 'Ada' } }],
    [
      { place: 'showPassword', before: false, after: true },
      { before: false, after: true },
    ],
  ])('the write %j', (write, expected) => {
    expect(stored(event(write, { eventType: 'state.write' }))[0].payload).toMatchObject({
      place: write.place,
      ...expected,
    })
  })

  test("a root's target and an instruction's type", () => {
    const root = event({ target: `/welcome?invite=1#id_token=${X}` }, { eventType: 'root.started' })
    expect(storedText(root)).not.toContain(X)
    expect(storedText(event({}, { instructionType: `GET /verify/${JWT}` }))).not.toContain(X)
  })
})

describe('a recording stored under older rules', () => {
  const unredacted = (...events) => {
    const writer = new EventWriter()
    events.forEach((given, index) => writer.write(copyEvent(given), given.timestamp, 'e-', index + 1))
    return new Segment(writer.segment.finish())
  }

  test('loses its secrets and nothing else, and its clean segments are not copied', () => {
    const segments = [
      unredacted(event({ note: `it is ${X}1` })),
      unredacted(event({ headers: { authorization: '[redacted]' }, title: 'Milk' })),
      unredacted(
        event({ oldPass: `${X}1` }),
        event(
          { payload: ['ada', `${X}2`] },
          { eventType: 'instruction.created', instructionType: 'login', latency: 3 },
        ),
      ),
    ]
    const redacted = redactedSegments(segments)
    expect(redacted.map((segment, index) => segment === segments[index])).toEqual([false, true, false])
    const withoutPayloads = (all) => all.flatMap(eventsOf).map((stored) => ({ ...stored, payload: 0 }))
    expect(withoutPayloads(redacted)).toEqual(withoutPayloads(segments))
    expect(redacted.map(({ data }) => data.text).join()).not.toContain(X)
  })

  test("obeys the user's rules", () => {
    const [segment] = redactedSegments([unredacted(event({ ssn: 1, note: 'acme' }))], {
      keys: ['ssn'],
      patterns: [/acme/],
    })
    expect(segment.event(0).payload).toEqual({ ssn: '[redacted]', note: '[redacted]' })
  })
})
