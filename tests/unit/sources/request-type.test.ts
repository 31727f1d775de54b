import { expect, test } from 'vitest'
import { requestType } from '../../../src/model/request-type'

test.each([
  ['https://user:pw@api.test:8080/tasks/17?token=1#top', '/tasks/:id'],
  ['/users/3f2b8c1e-9d4a-4c6b-8e1f-0a1b2c3d4e5f/tasks/task-9', '/users/:id/tasks/:id'],
  ['/orders/01ARZ3NDEKTSV4RRFFQ69G5FAV', '/orders/:id'],
  ['/schedule/2026-01-31', '/schedule/:id'],
  ['/api/v2/oauth2/feedback/how-to-win-at-chess', '/api/v2/oauth2/feedback/how-to-win-at-chess'],
  ['https://api.test', '/'],
  ['data:image/png;base64,AAAA', 'data:'],
])('%s is typed as %s', (url, path) => {
  expect(requestType('get', url)).toBe(`GET ${path}`)
})
