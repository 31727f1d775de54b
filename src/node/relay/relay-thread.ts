import { type MessagePort, parentPort, workerData } from 'node:worker_threads'
import { expose, wrap } from 'comlink'
import nodeEndpoint from 'comlink/dist/esm/node-adapter'
import { Keeper, type KeeperEvents } from './keeper'
import type { Project } from './project'

const { project, eventPort } = workerData as { project: Project; eventPort: MessagePort }
const server = wrap<KeeperEvents>(nodeEndpoint(eventPort))
const keeper = new Keeper(project, {
  count: (connection, findings) => void server.count(connection, findings),
  line: (text) => void server.line(text),
})
expose(keeper, nodeEndpoint(parentPort as MessagePort))
