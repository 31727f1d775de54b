import { type Endpoint, expose } from 'comlink'
import { Expander } from '../expander'
import { uniqueId } from '../../model/unique-id'
import { holdLock } from './presence'
import type { Greeting, PageBatch, WorkerReport } from './protocol'
import { LoggerService } from './service'
import type { Host } from './session'

/** What the page sends beside Comlink's calls. The greeting comes first. */
export type Delivery = { greeting: Greeting } | { batch: PageBatch } | { ping: true }

/** The answer to a greeting or a ping. `lock` is held for as long as the worker lives. */
export interface SignOfLife {
  report: 'alive'
  lock?: string
}

export function serve(endpoint: Endpoint, createHost: (greeting: Greeting) => Omit<Host, 'report'>): void {
  const post = (message: unknown): void => endpoint.postMessage(message)
  let service: LoggerService | undefined
  const expander = new Expander((values) => post({ report: 'secrets', values } satisfies WorkerReport))
  endpoint.addEventListener('message', (event) => {
    const { data } = event as MessageEvent<Delivery>
    if ('batch' in data) {
      const { journal, ...batch } = data.batch
      void service?.receive(journal ? { ...batch, segment: expander.expand(journal) } : batch)
    } else if ('ping' in data) post({ report: 'alive' } satisfies SignOfLife)
    else if ('greeting' in data) {
      service = new LoggerService({ ...createHost(data.greeting), report: post }, data.greeting)
      expose(service, endpoint)
      const lock = `frontcpu.worker.${uniqueId()}`
      void holdLock(lock).then((held) => post({ report: 'alive', lock: held && lock } satisfies SignOfLife))
    }
  })
  endpoint.start?.()
}
