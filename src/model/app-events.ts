// What is recorded of an ordinary app, beside its instructions: who caused what, and what was written.
import type { CallSource } from './call-source'
import type { Milliseconds } from './clock'
import type { Proof } from './proof'

export const INSTRUCTION_KINDS = ['dispatch', 'action', 'query', 'mutation', 'request', 'message'] as const
export type InstructionKind = (typeof INSTRUCTION_KINDS)[number]

/** `timer` is one tick of an interval, or of a timeout that rearms itself. `other` is code whose start was not seen. */
export const ROOT_KINDS = ['interaction', 'navigation', 'load', 'message', 'timer', 'other'] as const
export type RootKind = (typeof ROOT_KINDS)[number]

export interface Caused {
  rootId?: string
  /** The last request that woke the chain. It is another root's where the two shared a promise. */
  afterRequest?: string
  /** A timeout passed since `afterRequest`, or since the root began. */
  afterTimer?: true
  /** It comes from React StrictMode's second run of an effect. */
  replay?: true
  /** It comes from an effect or a watcher, rather than straight from a handler. */
  inEffect?: true
  /** With no transform, the root is worked out rather than seen. */
  causeInferred?: true
}

/** What `network.request_sent` says beyond the request itself. */
export interface RequestTraits extends Caused {
  type?: string
  /** It changes nothing on the server although it is a POST, as a GraphQL query. */
  read?: true
  thirdParty?: true
  /** Equal for equal bodies within one page load, whatever is cut or redacted. Absent where the body is unreadable. */
  bodyDigest?: string
  /** Whether its URL, headers or body hold a value from its root's earlier replies. Absent where that is unknown. */
  usesReply?: boolean
  /** The app's own frames, innermost first, where there is more than the event's `callSource`. */
  frames?: CallSource[]
}

/** One leaf in which two values differ, such as `[id=3].done`. A side on which it does not exist is absent. */
export interface LeafChange {
  path: string
  before?: unknown
  after?: unknown
}

/**
 * What a written value is made of.
 * - `current`: what holds as it is written, which is the place's own value or the clock.
 * - `earlier`: the value that the place had before the code waited.
 * - `own`: only what the code brought with it, such as a constant, its reply or its arguments.
 */
export const BASES = ['current', 'earlier', 'own'] as const
export type Basis = (typeof BASES)[number]

export interface StateWrite extends Caused {
  /** Unique across reloads and tabs. It outlasts the replacement of an entity by another with its id. */
  placeId: string
  /** As its author knows it: `results`, `cart.items`, `['todos']`. Two places may share a name. */
  place: string
  /** The component that holds it, where one does. */
  component?: string
  /** The library that holds it, `dom`, `screen`, or the name of a source of your own. */
  source: string
  /** On the `screen`, these are the texts that went and the texts that came. */
  before: unknown
  after: unknown
  /** The two are deeply equal. Compared on the page, before either was cut or redacted. */
  unchanged?: true
  /** Where both are objects: their first differences. */
  changes?: LeafChange[]
  /** There are more differences than `changes` holds, or the values were too large to compare to the end. */
  changesIncomplete?: true
  /** Absent where neither the code nor the values show it. */
  basis?: Basis
  /** The app's code read the place since it last resumed. Alone, that does not show that it built on the value. */
  readFirst?: true
  /** The place only shows state that is kept elsewhere, as an element or a store's selector does. */
  drawn?: true
  /** It is inside `role="alert"`, `role="status"` or `aria-live`. */
  announced?: true
  /** It is a field's value, whether a dialog is open, or the address. A field's text is never recorded. */
  control?: true
  /** It is a `control` that says whether an element is shown or can be used, or what it links to. */
  look?: true
  /** On the `screen`: it kept most of what was there. */
  partial?: true
  /** It was not seen: the place was blank already, and an update that emptied its record may have meant it too. */
  presumed?: true
  /** The type of the Redux action that made it. */
  action?: string
  /** For a write that follows a wait: the app's own frames, innermost first, where there is more than one. */
  frames?: CallSource[]
  /**
   * How much of `after` is found in the replies that the chain has had: all of it, some (a text that quotes one,
   * an object built from one) or none. Absent where no reply's body was seen.
   */
  fromReply?: 'whole' | 'part' | 'none'
  /** It changed because this other place, which holds its object, was replaced. */
  within?: string
  /** This many writes to the place were left out since the last one that was recorded. */
  skippedBefore?: number
}

export interface FrameScript {
  invoker: string
  functionName?: string
  source?: CallSource
  /** This is given where only the script is known, and not the line. */
  url?: string
  /** From the start of the frame. */
  offset: Milliseconds
  duration: Milliseconds
}

/** The library has no source, its version or code is unknown, `causes: false` is set, or the browser lacks an API. */
export const UNHOOKED_REASONS = ['library', 'version', 'code', 'transform', 'browser'] as const
export type UnhookedReason = (typeof UNHOOKED_REASONS)[number]

export const PROVOKE_MODES = ['reorder', 'slow', 'fail', 'lose-reply'] as const
export type ProvokeMode = (typeof PROVOKE_MODES)[number]

export interface ProvokeSettings {
  mode: ProvokeMode
  match?: string
  seed?: number
}

/** Events about roots, frames, sources and provoking have no instruction. A write has the one that made it, if any. */
export interface AppEventPayloads {
  /** Stamped with the root's start, but sent only once it causes something. Its `callSource` is the handler's. */
  'root.started': {
    rootId: string
    rootKind: RootKind
    /** An interaction's target (`button Save`), a page's path, a socket's URL, or a timer's function. */
    target: string
    /** `click`, `input`, `popstate`, `pushState`, `interval`, `timeout`, `frame`, … */
    trigger?: string
    /** The root that set the timer, or whose handler navigated. */
    startedBy?: string
    /** A timer's delay. */
    every?: Milliseconds
  }
  /**
   * None of its requests and timeouts is pending. It can wake, and go idle again.
   * `lingers`: after a reply, it has set a timeout of over 5 s and up to 30 s.
   */
  'root.idle': { rootId: string; lingers?: true }
  /** Only browsers with Event Timing tell this, and only from 16 ms. `toPaint` counts from the input. */
  'root.timed': {
    rootId: string
    inputDelay: Milliseconds
    handlerTime: Milliseconds
    toPaint: Milliseconds
    /** These are the scripts of the long frames that the interaction overlapped, longest first. */
    scripts?: FrameScript[]
  }
  /** An error or a rejection was left uncaught in the task that a failed request woke. */
  'root.threw': { rootId: string; afterRequest: string; error: string }
  /** Stamped with the frame's start. */
  'frame.long': { duration: Milliseconds; scripts: FrameScript[] }
  'state.write': StateWrite
  /** The component that held the place is gone, so nobody sees its value. */
  'state.unmounted': { placeId: string }
  /** What a source left out to keep the recording bounded, beyond any `skippedBefore`. */
  'source.skipped': { source: string; what: 'writes' | 'actions' | 'messages'; count: number }
  /** `causes` stands for the transform. A source that is not `hooked` records nothing, or not everything. */
  'source.status': { source: string; hooked: boolean; version?: string; reason?: UnhookedReason }
  'instruction.paused': { reason: string }
  'instruction.resumed': Record<string, never>
  'instruction.retried': { attempt: number; error: string }
  'provoke.changed': { settings: ProvokeSettings | null }
  /** Sent as it begins, with no `delay`, and again as it ends with the time that it added. */
  'provoke.applied': ProvokeSettings & { requestId: string; delay?: Milliseconds }
  /** Added by a hunt to the recording of its hurried run. */
  'hunt.proved': Proof
}
