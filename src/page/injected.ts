// The script that the Playwright fixture runs in each document, before any of the app's.
import { ambientSink, setAmbientSink } from '../capture/event-sink'
import { isPageIdle } from '../capture/causes/context'
import { pageState } from '../capture/causes/page-state'
import { nextId } from '../capture/page-log'
import { noteSecret } from '../redaction/page-secrets'
import { reportSource } from '../capture/source'
import {
  BATCH_TAP,
  type BatchTap,
  createCollector,
  type EventCollector,
} from '../capture/collector/collector'
import { Expander } from '../logging/expander'
import type { SegmentData } from '../recording/segment/format'
import { type Milliseconds, realClock } from '../model/clock'
import { ownTimeout } from '../model/own-timeout'
import { trueTime } from '../model/true-time'
import { watchRequests } from '../sources/requests'
import { offerUnderTest, provokeUnderTest } from '../sources/requests/provoke'
import { provoking } from '../sources/requests/provoke/provocation'
import { watchSockets } from '../sources/sockets'
import {
  DELIVER,
  type Delivery,
  type InjectedOptions,
  type Patience,
  TESTED_PAGE,
  type TestedPage,
} from './test-channel'

/** What a page sends as it unloads may not arrive, so little is left until then. */
const DELIVERY_EVERY: Milliseconds = 50
const POLL: Milliseconds = 20

/**
 * Records requests and messages until the app starts a recorder of its own, and hands the batches of either to
 * the fixture. It needs no worker and no storage, so no policy of the page's can stop it.
 */
export default function recordForTest({ provoke, routes }: InjectedOptions): void {
  const key = Symbol.for(TESTED_PAGE)
  if (key in globalThis || location.pathname.includes('/__cpu/')) return
  // Chromium runs this script even where it runs none of the page's.
  if (matchMedia('(scripting: none)').matches) return
  const channel = new Channel()
  const collectors: EventCollector[] = []
  let stops: (() => void)[] = []

  const tap: BatchTap = (collector) => {
    // The app's own options must govern from here on.
    for (const stop of stops.splice(0)) stop()
    collectors.push(collector)
    const expander = new Expander((values) => values.forEach((value) => noteSecret(value, 'seen')))
    return (journal, dropped) => {
      try {
        // The app's recorder may not have posted this journal yet, and redaction changes it.
        void channel.send(journal && expander.expand(structuredClone(journal)), dropped)
      } catch {
        void channel.send(undefined, dropped + (journal?.count ?? 0))
      }
    }
  }
  Reflect.set(globalThis, BATCH_TAP, tap)

  if (isAppFrame()) {
    const { collector } = createCollector({ isFull: false, isBusy: false, send: () => undefined })
    setAmbientSink(collector)
    stops = [watchRequests({ routes }), watchSockets({ routes })]
    addEventListener('DOMContentLoaded', () => {
      if (ambientSink() !== collector) return
      reportSource({ source: 'causes', hooked: false })
      Object.assign(window, { frontcpu: { ...window.frontcpu } })
      offerUnderTest()
    })
  }
  provokeUnderTest(provoke)

  const flush = (): void => collectors.forEach((collector) => collector.flush())
  setInterval(flush, DELIVERY_EVERY)
  for (const type of ['beforeunload', 'pagehide']) addEventListener(type, flush)
  const page: TestedPage = {
    async settle(patience) {
      const isAtRest = await comesToRest(patience, flush)
      if (collectors.length > 0) await channel.send(undefined, 0)
      return { isAtRest, isRecording: collectors.at(-1)?.enabled ?? true }
    },
  }
  Object.defineProperty(globalThis, key, { value: page })
}

async function comesToRest({ idle, most }: Patience, flush: () => void): Promise<boolean> {
  const start = realClock.now()
  for (let lastHeld = start; ; await new Promise<void>((resolve) => ownTimeout(resolve, POLL))) {
    flush()
    const now = realClock.now()
    if (provoking().held.size > 0) lastHeld = now
    else if (isPageIdle()) return true
    if (now - lastHeld >= idle || now - start >= most) return false
  }
}

/** Another origin's frame, such as a payment form, is somebody else's app. */
function isAppFrame(): boolean {
  return window === window.top || window.frameElement !== null
}

class Channel {
  private readonly load = nextId()
  private hasWorked = false

  /** Deliveries arrive in order, and this never rejects. */
  async send(segment: SegmentData | undefined, dropped: number): Promise<void> {
    this.hasWorked ||= pageState().busyRoots.size > 0
    const isEmpty = /^about:/.test(location.href) && !document.body?.firstChild
    const delivery: Delivery = {
      load: this.load,
      origin: location.origin,
      segment: segment && { buffer: inBase64(new Uint8Array(segment.buffer)), text: segment.text },
      dropped,
      time: trueTime.Date.now(),
      isBlank: !this.hasWorked && (isEmpty || location.protocol === 'chrome-error:'),
      isTraced: pageState().traced,
      isProvoked: provoking().provoker !== undefined,
    }
    try {
      await (Reflect.get(globalThis, DELIVER) as (delivery: Delivery) => Promise<void>)(delivery)
    } catch {
      // The test is over.
    }
  }
}

function inBase64(bytes: Uint8Array): string {
  let text = ''
  for (let start = 0; start < bytes.length; start += 8192)
    text += String.fromCharCode(...bytes.subarray(start, start + 8192))
  return btoa(text)
}
