import { once } from 'node:events'
import * as fs from 'node:fs'
import { request } from 'node:http'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import fc from 'fast-check'
import { expect, test, vi } from 'vitest'
import { WebSocketServer } from 'ws'
import { MAX_FRAME_BYTES, packFrame } from '../../../../src/logging/relay/wire'
import { projectAt, tokenOf } from '../../../../src/node/relay/project'
import { saves } from '../../logging/support'
import { newProject, openKept, PHONE, SECRET, startRelay } from './support'

vi.mock('node:fs', async (original) => {
  const real = await original()
  return { ...real, writeFileSync: vi.fn(real.writeFileSync) }
})

const ID = 'recording1'
const eventsOf = async ({ project }, id = ID) => (await openKept(id, project.root)).data.table.length

test('reading needs the token, which outlasts the server, in files for their owner alone', async () => {
  const relay = await startRelay()
  await (await relay.connect()).put(ID, [saves(0, 5)])
  for (const path of ['recordings', `recordings/${ID}`, `recordings/${ID}/segment0`]) {
    expect(await relay.ask(path, {})).toMatchObject({
      status: 401,
      text: expect.stringContaining('needs the token'),
    })
    for (const wrong of ['x', `${relay.token}x`, SECRET])
      expect(await relay.ask(path, { Authorization: `Bearer ${wrong}` })).toMatchObject({ status: 401 })
    const { status, text } = await relay.ask(path)
    expect([status, /secret/i.test(text)]).toEqual([200, false])
  }
  fs.mkdirSync(join(relay.project.root, 'src'))
  expect(tokenOf(projectAt(join(relay.project.root, 'src')))).toBe(relay.token)
  const { folder } = relay.project
  for (const name of ['', ...fs.readdirSync(folder, { recursive: true })])
    if (process.platform !== 'win32') expect(fs.statSync(join(folder, name)).mode & 0o077, name).toBe(0)
})

test.each([
  [{ Origin: 'http://other.test' }, 'another origin'],
  [{ Origin: 'http://127.0.0.1:1' }, 'another origin'],
  [{ Origin: 'null' }, 'another origin'],
  [{ 'Sec-Fetch-Site': 'cross-site', 'Sec-Fetch-Mode': 'no-cors' }, 'another origin'],
  [{ Host: 'rebound.test', Origin: 'http://rebound.test' }, 'allowedHosts'],
  [{ Host: 'notallowed.test' }, 'allowedHosts'],
  [{ Host: 'localhost.rebound.test' }, 'allowedHosts'],
])('%j can neither read nor write, even with the token', async (headers, cause) => {
  const relay = await startRelay()
  const refusal = await relay.ask('recordings', { ...headers, Authorization: `Bearer ${relay.token}` })
  expect(refusal).toMatchObject({ status: 403, text: expect.stringContaining(cause) })
  await expect(relay.connect(headers)).rejects.toThrow('403')
  const allowed = await relay.connect({
    Host: 'app.allowed.test:5173',
    Origin: 'http://app.allowed.test:5173',
  })
  expect(await allowed.put(ID, [saves(0, 1)])).toMatchObject({ stored: true })
})

test("only its creator writes to a recording or deletes it, and only on its own project's server", async () => {
  const relay = await startRelay()
  await (await relay.connect()).put(ID, [saves(0, 5)])
  const other = await relay.connect()
  expect(await other.put(ID, [], { secret: 'the-secret-of-another' })).toMatchObject({
    refused: expect.stringMatching(/Only the browser/),
  })
  expect(await other.put('recording2', [], { project: 'another' })).toMatchObject({
    refused: expect.stringMatching(/another project/),
  })
  const remove = (secret) => relay.ask(`recordings/${ID}`, { Authorization: `Bearer ${secret}` }, 'DELETE')
  expect([(await remove('guess')).status, await eventsOf(relay), other.counts]).toEqual([403, 10, []])
  expect([(await remove(SECRET)).status, await relay.list()]).toEqual([204, []])
})

test.each([
  '../token',
  '..%2Ftoken',
  '..\\token',
  '/etc/passwd',
  'recording.json',
  '__proto__',
  'a\0aaaaaaaa',
])('the path %j is no id and no key', async (path) => {
  const relay = await startRelay()
  const writer = await relay.connect()
  await writer.put(ID, [saves(0, 1)])
  for (const asked of [encodeURI(path), `${ID}/${encodeURI(path)}`])
    expect((await relay.ask(`recordings/${asked}`)).status).toBe(400)
  const entry = { key: path, events: 0, bytes: 0, start: 0, checksum: 0 }
  expect((await writer.put(path, [])).refused).toContain('manifest.id')
  expect((await writer.put(ID, [], { fields: { segments: [entry] } })).refused).toContain('key')
  await expect(openKept(path, relay.project.root)).rejects.toThrow('no recording with the id')
})

test('a malformed message is refused, and the server goes on', async () => {
  const relay = await startRelay()
  const writer = await relay.connect()
  const sound = writer.frameOf(ID, [saves(0, 5)])
  for (const frame of ['text', new Uint8Array(), sound.slice(0, -1), packFrame(null, []), packFrame({}, [])])
    expect((await writer.send(frame)).refused).toContain('malformed')
  const damage = fc.tuple(fc.nat(sound.length - 1), fc.nat(255))
  for (const [run, [at, byte]] of fc.sample(damage, { seed: 1, numRuns: 40 }).entries()) {
    const answer = await writer.send(writer.frameOf(`damaged${run + 10}0`, [saves(0, 5)]).with(at, byte))
    expect('refused' in answer || 'stored' in answer).toBe(true)
    await writer.send(sound)
  }
  expect(await eventsOf(relay)).toBe(10)
})

test('an oversized message and a flood end their own connections, and the server goes on', async () => {
  const relay = await startRelay()
  const [large, flood] = [await relay.connect(), await relay.connect(PHONE)]
  large.socket.send(new Uint8Array(MAX_FRAME_BYTES + 1))
  expect((await once(large.socket, 'close'))[0]).toBe(1009)
  const frame = flood.frameOf('flooding', [])
  for (let count = 0; count < 1000; count++) flood.socket.send(frame)
  expect((await once(flood.socket, 'close'))[0]).toBe(1008)
  expect(flood.answers).toContainEqual({ refused: 'Messages come too fast.', retry: true })
  expect(await (await relay.connect()).put(ID, [saves(0, 1)])).toMatchObject({ stored: true })
})

test("requests without the token are limited apart from the dashboard's", async () => {
  const relay = await startRelay()
  const clock = vi.spyOn(performance, 'now').mockReturnValue(performance.now())
  const statuses = []
  for (let count = 0; count < 202; count++) statuses.push((await relay.ask('recordings', {})).status)
  expect([statuses[0], statuses.at(-1), (await relay.ask('recordings')).status]).toEqual([401, 429, 200])
  clock.mockRestore()
})

test("a device makes room among its own recordings, never another's or a pinned one", async () => {
  const relay = await startRelay(newProject(), { recordingsPerDevice: 3, bytesPerDevice: 100_000 })
  const [laptop, phone] = [await relay.connect(), await relay.connect(PHONE)]
  await laptop.put('oflaptop', [saves(0, 5)], { live: false })
  await phone.put('ispinned', [saves(0, 5)], { live: false, fields: { pinned: true } })
  for (let number = 0; number < 6; number++)
    await phone.put(`ofphone${number}`, [saves(0, 5)], { live: false })
  expect(await phone.put('toolarge', [saves(0, 3000)])).toMatchObject({
    refused: expect.stringMatching(/limit/),
  })
  const ids = (await relay.list()).map(({ id }) => id).sort()
  expect([ids.length, ids.slice(0, 2), ids.at(-1)]).toEqual([4, ['ispinned', 'oflaptop'], 'ofphone5'])
  expect((await openKept(undefined, relay.project.root)).info.id).toBe('oflaptop')
  expect((await openKept('ofphone5', relay.project.root)).info.device).toBe('Safari on iPhone, 192.168.1.23')
})

test.each([1, 2])(
  'a disk that fills at write %i costs nothing that was kept, and is told once',
  async (failing) => {
    const relay = await startRelay()
    const writer = await relay.connect()
    await writer.put(ID, [saves(0, 5)])
    const write = fs.writeFileSync.getMockImplementation()
    for (let attempt = 0; attempt < 2; attempt++) {
      if (failing === 2) fs.writeFileSync.mockImplementationOnce(write)
      fs.writeFileSync.mockImplementationOnce((file, content) => {
        write(file, content.slice(0, 20))
        throw Object.assign(new Error('No space left.'), { code: 'ENOSPC' })
      })
      expect(await writer.put(ID, [saves(0, 5), saves(5, 5)])).toEqual({
        refused: "the dev server's disk is full.",
        retry: true,
      })
    }
    expect(relay.lines).toEqual([expect.stringContaining('disk is full')])
    expect(await relay.list()).toMatchObject([{ trouble: { kind: 'server-full' } }])
    expect((await openKept(ID, relay.project.root)).doubts).toEqual(['noRoom'])
    expect(fs.readdirSync(join(relay.project.folder, 'recordings', ID)).sort()).toEqual([
      'behind',
      'recording.json',
      'segment0',
    ])
    expect(await eventsOf(relay)).toBe(10)
    await writer.put(ID, [saves(0, 5), saves(5, 5)])
    expect([await eventsOf(relay), (await relay.list())[0].trouble]).toEqual([20, undefined])
    expect((await openKept(ID, relay.project.root)).doubts).toEqual([])
  },
)

test('while a new recording is refused, the one before it does not pass for the latest', async () => {
  const relay = await startRelay(undefined, { recordingsPerDevice: 1 })
  const [earlier, later] = [await relay.connect(), await relay.connect()]
  const doubtsOf = async (id) => (await openKept(id, relay.project.root)).doubts
  await earlier.put(ID, [saves(0, 5)])
  expect(await later.put('laterrecording', [saves(5, 5)])).toMatchObject({ retry: true })
  expect([await doubtsOf(undefined), await doubtsOf(ID)]).toEqual([['noRoom'], []])

  await earlier.put(ID, [saves(0, 5)], { live: false })
  await later.put('laterrecording', [saves(5, 5)])
  expect(await openKept(undefined, relay.project.root)).toMatchObject({
    info: { id: 'laterrecording' },
    doubts: [],
  })
})

test.each([1, 2])('a kill half way through write %i leaves the recording as it was', async (fatal) => {
  const relay = await startRelay()
  const { folder } = relay.project
  const writer = await relay.connect()
  await writer.put(ID, [saves(0, 5)])
  const write = fs.writeFileSync.getMockImplementation()
  if (fatal === 2) fs.writeFileSync.mockImplementationOnce(write)
  fs.writeFileSync.mockImplementationOnce((file, content, options) => {
    write(file, content.slice(0, content.length / 2), options)
    fs.cpSync(folder, `${folder}-at-kill`, { recursive: true })
    write(file, content)
  })
  await writer.put(ID, [saves(0, 5), saves(5, 5)])
  await relay.stop()
  fs.rmSync(folder, { recursive: true })
  fs.renameSync(`${folder}-at-kill`, folder)

  expect(await eventsOf(relay)).toBe(10)
  relay.start()
  await (await relay.connect()).put(ID, [saves(0, 5), saves(5, 5)])
  expect(await eventsOf(relay)).toBe(20)
  expect(fs.readdirSync(join(folder, 'recordings', ID)).sort()).toEqual([
    'recording.json',
    'segment0',
    'segment1',
  ])
})

test('two dev servers on one project share the token and the recordings', async () => {
  const first = await startRelay()
  const second = await startRelay(first.project)
  const writers = [await first.connect(), await second.connect()]
  for (const parts of [1, 2, 3]) {
    const events = Array.from({ length: parts }, (_, part) => saves(part * 5, 5))
    await Promise.all(writers.map((writer, number) => writer.put(`recording${number}`, events)))
  }
  expect([second.token, (await first.list()).length, (await second.list()).length]).toEqual([
    first.token,
    2,
    2,
  ])
  expect([await eventsOf(first, 'recording0'), await eventsOf(first, 'recording1')]).toEqual([30, 30])
})

test('an upgrade that nobody listens for is answered by the app, as it is without us', async () => {
  const { server } = await startRelay()
  const bodies = []
  server.prependListener('request', (incoming) => bodies.push(text(incoming)))
  const headers = { Connection: 'Upgrade, HTTP2-Settings', Upgrade: 'h2c', 'HTTP2-Settings': '' }
  const sent = request({ host: '127.0.0.1', port: server.address().port, method: 'POST', headers }).end('é')
  const [reply] = await once(sent, 'response')
  expect([reply.statusCode, await text(reply), await Promise.all(bodies)]).toEqual([200, 'app', ['é']])
})

test("the app's own socket server is not handed our upgrades", async () => {
  const relay = await startRelay()
  const onConnection = vi.fn()
  new WebSocketServer({ server: relay.server }).on('connection', onConnection)
  expect(await (await relay.connect()).put(ID, [saves(0, 1)])).toMatchObject({ stored: true })
  expect(onConnection).not.toHaveBeenCalled()
})
