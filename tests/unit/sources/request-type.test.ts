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

const routes = ['/articles/:slug', '/articles/feed', '/articles/:slug/comments/:comment']

test.each([
  ['/articles/how-to-win', '/articles/:slug'],
  ['/api/articles/how-to-win?full', '/api/articles/:slug'],
  ['/articles/how-to-win/favorite', '/articles/:slug/favorite'],
  ['/articles/how-to-win/comments/7', '/articles/:slug/comments/:comment'],
  ['/articles/feed', '/articles/feed'],
  ['/articles/', '/articles/'],
  ['/users/7', '/users/:id'],
])('with routes, %s is typed as %s', (url, path) => {
  expect(requestType('GET', url, { routes })).toBe(`GET ${path}`)
})

test.each([
  ['http://localhost:5173/', 'http://localhost:3000/tasks', '/tasks'],
  ['https://www.shop.co.uk/', 'https://api.shop.co.uk/tasks', '/tasks'],
  ['https://www.shop.co.uk/', 'https://other.co.uk/tasks', 'other.co.uk/tasks'],
  ['http://10.0.0.1/', 'http://11.0.0.1/tasks', '11.0.0.1/tasks'],
  ['https://app.test/', 'https://me:pw@Stats.test/tasks/1', 'stats.test/tasks/:id'],
  ['https://app.test/', '/tasks', '/tasks'],
])('from %s, %s is typed as %s', (page, url, path) => {
  expect(requestType('GET', url, { page })).toBe(`GET ${path}`)
})
