import { WebSocketServer } from 'ws'
import { findPage } from '../cases.js'
import { answer, startVisit, visitOf } from './api.js'
import { barePage, casePage, indexPage } from './html.js'

/** Serves the gallery's pages, and their mock API under /api. */
export function gallery() {
  return {
    name: 'gallery',
    configureServer(server) {
      server.middlewares.use((request, response, next) =>
        request.url.startsWith('/api/') ? answer(request, response).catch(next) : next(),
      )

      const chat = new WebSocketServer({ noServer: true })
      server.httpServer?.on('upgrade', (request, socket, head) => {
        if (request.url !== '/api/chat') return
        chat.handleUpgrade(request, socket, head, (client) => {
          visitOf(request).socket = client.on('error', () => client.terminate())
        })
      })

      server.middlewares.use((request, response, next) => {
        const { pathname, searchParams } = new URL(request.url, 'http://gallery.test')
        const page = findPage(pathname)
        if (!page && pathname !== '/') return next()
        const isInstant = searchParams.get('server') === 'instant'
        if (page) startVisit(response, { isInstant, isPaused: searchParams.get('server') === 'paused' })
        const render = searchParams.has('bare') ? barePage : casePage
        server
          .transformIndexHtml(pathname, page ? render(page, { isInstant }) : indexPage())
          .then((html) => response.setHeader('Content-Type', 'text/html').end(html), next)
      })
    },
  }
}
