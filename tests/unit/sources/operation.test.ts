import fc from 'fast-check'
import { expect, test } from 'vitest'
import { operationError, operationOf } from '../../../src/model/operation'
import { httpErrorText } from '../../../src/model/server-message'

const post = (body, url = '/api') => operationOf('POST', url, JSON.stringify(body))
const persisted = { persistedQuery: { version: 1, sha256Hash: 'ecf4edb46db40b51' } }
const both = 'query A($a: In = {b: 1}) { a } # mutation C {\nmutation B { b(text: "} query D {") }'

test.each([
  [{ query: 'query GetUser($id: ID!) { user(id: $id) { name } }' }, 'GetUser', true],
  [{ query: '# saves\nmutation Save { save }' }, 'Save', false],
  [{ query: '{ me: viewer { name } }' }, 'viewer', true],
  [{ query: 'mutation($a: Int) { addLine(a: $a) }' }, 'addLine', false],
  [{ query: 'fragment F on User { mutation } query Users { users { ...F } }' }, 'Users', true],
  [{ query: both, operationName: 'A' }, 'A', true],
  [{ query: both, operationName: 'B' }, 'B', false],
  [[{ query: 'query B { b }' }, { query: 'query A { a }' }, { query: 'query B { b }' }], 'A,B', true],
  [[{ query: 'query A { a }' }, { query: 'mutation B { b }' }], 'A,B', false],
  [{ operationName: 'Settings', extensions: persisted }, 'Settings', true],
  [{ operationName: 'AddLine', extensions: persisted }, 'AddLine', false],
  [{ extensions: persisted }, 'persisted ecf4edb4', true],
])('GraphQL %j is %s', (body, type, read) => {
  expect(post(body)).toEqual({ protocol: 'graphql', type, read })
})

test.each([
  ['GET', `/graphql?query=${encodeURIComponent('query Me { me }')}`, 'graphql', 'Me', true],
  ['GET', `/q?operationName=Me&extensions=${JSON.stringify(persisted)}`, 'graphql', 'Me', true],
  ['GET', '/api/trpc/post.byId?input=%7B%7D', 'trpc', 'post.byId', true],
  ['GET', '/rpc/user.me,post.list?batch=1&input=%7B%7D', 'trpc', 'post.list,user.me', true],
  ['POST', '/trpc/addPost?batch=1', 'trpc', 'addPost', false],
  ['POST', '/trpc/post.list?batch=1', 'trpc', 'post.list', true],
  ['POST', '/trpc/post.getOrCreate', 'trpc', 'post.getOrCreate', false],
])('%s %s is %s %s', (method, url, protocol, type, read) => {
  expect(operationOf(method, url)).toEqual({ protocol, type, read })
})

test('what only looks like an operation is none', () => {
  for (const body of [
    { query: 'pear' },
    { query: 'query the server' },
    { query: '{"a":1}' },
    { query: {} },
    [],
  ])
    expect(post(body)).toBeUndefined()
  expect(post({ id: 'x', variables: {} }, '/templates')).toBeUndefined()
  for (const url of ['/search?query=pear', '/import?batch=1', '/a.json?input={}', '/docs/trpc/intro/a'])
    expect(operationOf('GET', url)).toBeUndefined()
})

test.each([
  ['graphql', { errors: [{ message: 'Denied' }] }, 'Denied'],
  ['graphql', { data: { login: null }, errors: [{ message: 'Denied' }] }, 'Denied'],
  ['graphql', { data: { a: 0, b: null }, errors: [{ message: 'Denied' }] }, undefined],
  ['graphql', { data: null, errors: [] }, undefined],
  ['graphql', [{ data: { a: 1 } }, { errors: [{}] }], 'The operation failed'],
  ['trpc', [{ result: { data: { error: 'a field' } } }], undefined],
  ['trpc', [{ result: {} }, { error: { json: { message: 'No such post' } } }], 'No such post'],
])('the %s reply %j fails with %s', (protocol, reply, message) => {
  expect(operationError({ protocol }, reply)).toBe(message)
  expect(operationError({ protocol }, JSON.stringify(reply))).toBe(message)
})

test.each([
  ['{"error":{"code":7,"message":"Locked"}}', 'HTTP 500: Locked'],
  [{ title: 'Bad', detail: 'Too\n long' }, 'HTTP 500: Too long'],
  [{ errors: { email: ['is taken'] } }, 'HTTP 500: {"errors":{"email":["is taken"]}}'],
  ['<!DOCTYPE html><title>Error</title><pre>Cannot POST /a</pre>', 'HTTP 500: Cannot POST /a'],
  [`${'word '.repeat(59)}averylongtoken`, `HTTP 500: ${'word '.repeat(59)}…`],
  ['', 'HTTP 500'],
  [new ArrayBuffer(1), 'HTTP 500'],
])('the error body %j is told in a line', (body, text) => {
  expect(httpErrorText(500, body)).toBe(text)
})

test('no body or URL makes them throw', () => {
  const field = fc.oneof(fc.jsonValue(), fc.constantFrom('{', 'query', 'query {', '{ a', 'mutation ('))
  const request = fc.record({ query: field, operationName: field, extensions: field }, { requiredKeys: [] })
  fc.assert(
    fc.property(fc.string(), fc.oneof(request, fc.jsonValue()), (text, body) => {
      expect(() => {
        post(body, '/graphql')
        operationOf('GET', `/trpc/${text}?query=${text}`)
        operationError({ protocol: 'graphql' }, body)
        httpErrorText(500, body)
      }).not.toThrow()
    }),
    { seed: 1 },
  )
})
