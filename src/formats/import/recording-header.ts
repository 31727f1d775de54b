import * as v from 'valibot'
import { GAP_CAUSES, type RecordingState } from '../../recording/recording-data'
import type { Words } from '../messages'
import { ImportError } from '../reading/limits'
import { numberOf, quoted, recordOf, textOf } from '../reading/spellings'
import { FORMAT, VERSION } from '../tagged-values'

const Time = v.pipe(v.number(), v.finite())
const Count = v.pipe(v.number(), v.safeInteger(), v.minValue(0))
const Mark = v.variant('kind', [
  v.object({ kind: v.literal('reload'), time: Time }),
  v.object({ kind: v.literal('gap'), time: Time, events: Count, cause: v.picklist(GAP_CAUSES) }),
])
const KEYS = new Set(['format', 'version', 'marks', 'stats', 'exportTime', 'watchedUntil', 'simulated'])

export interface FileHistory extends Pick<RecordingState, 'marks' | 'evicted' | 'dropped'> {
  watchedUntil: number | null
  simulated: boolean
}

/** A field that is not as our files write it counts as absent. */
export function historyFrom(given: Record<string, unknown>): FileHistory {
  const { marks, evicted, dropped, watchedUntil, simulated } = given
  return {
    marks: Array.isArray(marks) ? marks.filter((mark) => v.is(Mark, mark)) : [],
    evicted: v.is(Count, evicted) ? evicted : 0,
    dropped: v.is(Count, dropped) ? dropped : 0,
    watchedUntil: v.is(Time, watchedUntil) ? watchedUntil : null,
    simulated: simulated === true,
  }
}

export class RecordingHeader {
  private readonly members = new Map<string, unknown>()

  constructor(private readonly words: Words) {}

  get isOurs(): boolean {
    return this.members.get('format') === FORMAT
  }

  /** It is an export, even if it holds no events. */
  get isExport(): boolean {
    return this.isOurs || this.members.has('exportTime')
  }

  /** Throws as soon as the file is known to be of a version that this release cannot read. */
  add(key: string, value: unknown): void {
    if (KEYS.has(key)) this.members.set(key, value)
    if (!this.isOurs || !this.members.has('version')) return
    const given = this.members.get('version')
    // Of a version such as "2.0.0", the first number counts.
    const version = numberOf(given) ?? numberOf(textOf(given)?.split('.', 1)[0]) ?? 0
    if (version === VERSION) return
    throw new ImportError(
      version > VERSION
        ? this.words.newerVersion(version, VERSION)
        : this.words.unknownVersion(quoted(given, this.words), VERSION),
    )
  }

  get history(): FileHistory | undefined {
    if (!this.isOurs) return undefined
    const { evicted, dropped } = recordOf(this.members.get('stats'))
    return historyFrom({ ...Object.fromEntries(this.members), evicted, dropped })
  }
}

/** What the entries or spans of our HAR and OTLP exports tell of the recording that they came from. */
export class RecordingHints {
  private watchedUntil: number | null = null
  private simulated = false
  private readonly reloads = new Set<number>()

  get history(): FileHistory {
    const marks = [...this.reloads].sort((a, b) => a - b).map((time) => ({ kind: 'reload', time }))
    return historyFrom({ marks, watchedUntil: this.watchedUntil, simulated: this.simulated })
  }

  /** `reloadedAt` is when the page of an unfinished instruction went, if the recording goes on after that. */
  hear(source: unknown, unfinishedUntil: number | undefined, reloadedAt: unknown): void {
    this.simulated ||= source === 'simulated'
    if (unfinishedUntil === undefined) return
    if (v.is(Time, reloadedAt)) this.reloads.add(reloadedAt)
    else this.watchedUntil = Math.max(this.watchedUntil ?? 0, unfinishedUntil)
  }
}
