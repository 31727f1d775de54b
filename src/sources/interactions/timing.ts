import { callTimer } from '../../capture/causes/call-timer'
import { entries } from '../../capture/causes/entry'
import type { Root } from '../../capture/causes/root'
import { type Site, siteOf } from '../../capture/causes/sites'
import { nobody } from '../../capture/event-log'
import { log } from '../../capture/page-log'
import type { FrameScript } from '../../model/app-events'
import { type Milliseconds, realClock } from '../../model/clock'
import { ownTimeout } from '../../model/own-timeout'

interface LongFrame extends PerformanceEntry {
  scripts: {
    invoker: string
    sourceFunctionName: string
    sourceURL: string
    startTime: number
    duration: number
  }[]
}

type EventTiming = PerformanceEventTiming & { interactionId?: number }

/** An interaction that took longer is recorded though it caused nothing. */
const SLOW: Milliseconds = 200
/** The browser reports no shorter frame. */
const SHORTEST_FRAME: Milliseconds = 50
/** A frame is reported a little after the events that it handled. */
const FRAME_LAG: Milliseconds = 50
/** The browser names the function that it called, which for a timer or a `then` is our wrapper. */
const RECORDER = /\/__cpu\/|@frontcpu|@vite\/client/
const MAX_SCRIPTS = 5
const MAX_FRAMES = 10

const frames: LongFrame[] = []

function scriptsOf(overlapped: readonly LongFrame[], start: Milliseconds): FrameScript[] {
  return overlapped
    .flatMap(({ scripts }) => scripts)
    .sort((one, other) => other.duration - one.duration)
    .slice(0, MAX_SCRIPTS)
    .map(({ invoker, sourceFunctionName, sourceURL, startTime, duration }) => {
      const timing = { invoker, offset: startTime - start, duration }
      const site = callTimer().scripts.slowestIn(startTime, duration)
      if (site) return { ...timing, functionName: nameOf(site), source: site.source }
      if (RECORDER.test(sourceURL)) return timing
      return {
        ...timing,
        functionName: sourceFunctionName || undefined,
        url: sourceURL.replace(/\?.*/, '') || undefined,
      }
    })
}

/** The function or component, and what it called: `Report → sortRows`. A compiled template goes by its file's name. */
function nameOf({ within = '', name, source }: Site): string | undefined {
  const isCompiled = /\.(?:vue|svelte)$/.test(source.file) && /^(?:_sfc_\w+|setup|default|)$/.test(within)
  const caller = isCompiled ? source.file.replace(/^.*\/|\.\w+$/g, '') : within
  return [...new Set([caller, name === within ? '' : name])].filter(Boolean).join(' → ') || undefined
}

function noteFrame(frame: LongFrame): void {
  if (frames.push(frame) > MAX_FRAMES) frames.shift()
  const { startTime, duration } = frame
  log()?.emit(
    nobody('EX'),
    'frame.long',
    { duration, scripts: scriptsOf([frame], startTime) },
    { at: realClock.origin + startTime },
  )
}

function isHandlersListener({ invoker, url }: FrameScript, timings: readonly EventTiming[]): boolean {
  return (
    url?.includes('/node_modules/') === true && timings.some(({ name }) => invoker.endsWith(`.on${name}`))
  )
}

function timeRoot(root: Root, timings: readonly EventTiming[]): void {
  const start = Math.min(...timings.map(({ startTime }) => startTime))
  const end = Math.max(...timings.map(({ startTime, duration }) => startTime + duration))
  if (root.knownId === undefined && end - start <= SLOW) return
  const handlingStart = Math.min(...timings.map(({ processingStart }) => processingStart))
  const handlerTime = Math.max(...timings.map(({ processingEnd }) => processingEnd)) - handlingStart
  const scripts = scriptsOf(
    frames.filter(({ startTime, duration }) => startTime < end && startTime + duration > start),
    start,
  )
  const call = root.slowestCall
  const site = siteOf(call?.site)
  const handler = siteOf(root.handler)
  // The app's own call stands for the listener around it, which is the framework's.
  if (call && site && call.duration > (scripts[0]?.duration ?? 0) / 2) {
    const own = {
      invoker: scripts[0]?.invoker ?? timings[0].name,
      functionName: site.name,
      source: site.source,
    }
    scripts[0] = { ...own, offset: call.start - start, duration: call.duration }
  } else if (handler && scripts[0] && isHandlersListener(scripts[0], timings)) {
    scripts[0] = { ...scripts[0], functionName: handler.within, source: handler.source, url: undefined }
  }
  const payload = {
    rootId: root.id,
    inputDelay: handlingStart - start,
    handlerTime,
    toPaint: end - start,
    scripts,
  }
  log()?.emit(root.recorded(), 'root.timed', payload)
}

function noteEvents(timings: readonly EventTiming[]): void {
  const byRoot = new Map<Root, EventTiming[]>()
  for (const timing of timings) {
    const gesture = entries().gestures.findLast(({ timeStamps }) => timeStamps.includes(timing.startTime))
    // A release that waited behind its own press did not cause the wait.
    if (
      !gesture ||
      (/up$/.test(timing.name) && timing.processingEnd - timing.processingStart < SHORTEST_FRAME)
    )
      continue
    byRoot.set(gesture.cause.root, [...(byRoot.get(gesture.cause.root) ?? []), timing])
  }
  if (byRoot.size > 0) ownTimeout(() => byRoot.forEach((own, root) => timeRoot(root, own)), FRAME_LAG)
}

/** Returns whether this browser times interactions. */
export function watchTimings(): boolean {
  const supported = PerformanceObserver.supportedEntryTypes
  if (supported.includes('long-animation-frame'))
    new PerformanceObserver((list) => (list.getEntries() as LongFrame[]).forEach(noteFrame)).observe({
      type: 'long-animation-frame',
    })
  if (!supported.includes('event')) return false
  const options = { type: 'event', durationThreshold: 16 }
  new PerformanceObserver((list) => noteEvents(list.getEntries() as EventTiming[])).observe(options)
  return true
}
