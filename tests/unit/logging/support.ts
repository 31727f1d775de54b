import { openParcel } from '../../../src/logging/client/open-parcel'
import { encodeEvents } from '../../../src/recording/segment/event-encoder'
import { MemoryStorage } from '../../../src/logging/storage/memory-storage'
import { LoggerService } from '../../../src/logging/worker/service'

/** One browser origin with no browser: a shared disk, and tabs that each have the worker's service. */
export class Origin {
  tabs = new Set()
  pages = 0

  constructor(disk = new MemoryStorage()) {
    this.disk = disk
  }

  /** Loads a page that writes `recording`. */
  async tab(recording, { spills = [], quota, ...settings } = {}) {
    const page = { id: `page-${++this.pages}`, startedAt: Date.now(), recording, title: recording, since: 0 }
    const tab = { page, settings, offset: 0, reports: [], close: () => this.tabs.delete(tab) }
    const presence = {
      write: async (id) => void (tab.writing = id),
      live: async () => new Set([...this.tabs].map(({ writing }) => writing)),
      announce: (id) => this.tabs.forEach((other) => other !== tab && other.hear?.(id)),
      onAnnounced: (listener) => (tab.hear = listener),
    }
    const channel = (tab.channel = {
      postMessage: (data) =>
        this.tabs.forEach((other) => other !== tab && setTimeout(() => other.channel.onmessage({ data }))),
    })
    const report = (message) => tab.reports.push(message)
    this.tabs.add(tab)
    tab.service = new LoggerService(
      { disk: this.disk, presence, channel, quota: async () => quota, report },
      { page, secret: `the-secret-of-${recording}`, settings, spills, watched: false },
    )
    tab.batch = (events) => {
      const batch = { offset: tab.offset, time: 0, segment: encodeEvents(events)[0] }
      tab.offset += events.length
      return batch
    }
    tab.record = async (events) => {
      await tab.service.receive(tab.batch(events))
      await tab.service.flush()
    }
    tab.status = async () => {
      await tab.service.configure(tab.settings, false)
      return tab.reports.findLast(({ status }) => status).status
    }
    tab.configure = (more) => tab.service.configure((tab.settings = { ...tab.settings, ...more }), false)
    tab.read = (method, ...args) => tab.service.read(method, args).then(structuredClone).then(openParcel)
    await tab.service.started()
    return tab
  }
}

/** Instructions numbered from `first`, of two events each. */
export function saves(first, count, payload = {}) {
  return Array.from({ length: count }, (_, index) => first + index).flatMap((number) =>
    ['created', 'committed'].map((step, order) => ({
      eventId: `${step}-${number + 1}`,
      eventType: `instruction.${step}`,
      timestamp: number * 10 + order * (number % 7),
      instructionId: `save-${number}`,
      instructionType: 'save',
      payload,
    })),
  )
}

/** The part of localStorage that the logger uses. */
export function fakeLocalStorage(items = {}, room = Infinity) {
  const methods = {
    getItem: (key) => items[key] ?? null,
    removeItem: (key) => Reflect.deleteProperty(items, key),
    setItem(key, value) {
      if (value.length > room) throw new DOMException('', 'QuotaExceededError')
      items[key] = value
    },
  }
  return Object.setPrototypeOf(items, methods)
}
