// The thread on which the dev server keeps and checks recordings.
import { type MessagePort, parentPort, workerData } from 'node:worker_threads'
import { createBirpc } from 'birpc'
import { Keeper, type KeeperEvents } from './keeper'
import type { Project } from './project'

const port = parentPort as MessagePort
const keeper = new Keeper(workerData as Project, {
  count: (connection, findings) => void server.count(connection, findings),
  line: (text) => void server.line(text),
})
const server = createBirpc<KeeperEvents, Keeper>(keeper, {
  post: (message) => port.postMessage(message),
  on: (listener) => port.on('message', listener),
  eventNames: ['count', 'line'],
  bind: 'functions',
})
