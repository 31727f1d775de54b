import { faultyLineOf } from '../../checks/faulty-line'
import type { Finding } from '../../checks/finding'
import type { EpochMilliseconds } from '../../model/clock'
import { groupBy } from '../../model/collections'
import { messageOf } from '../../model/errors'
import { findingLine } from '../terminal/finding-lines'
import { printable } from '../terminal/printable'
import { THIS_MACHINE } from './device'
import type { FileStore, KeptRecord } from './file-store'
import { FindingWatch } from './finding-watch'
import { digestOf } from './project'

const MAX_LINES_AT_ONCE = 8
const MAX_REMEMBERED = 500
const MAX_LINE = 600

export interface AnnouncerHooks {
  nowOf(record: KeptRecord): EpochMilliseconds
  onCount(id: string, count: number): void
  /** A line for the terminal, safe to print. */
  onLine(line: string): void
}

function lineOf(finding: Finding, { deviceKey, manifest }: KeptRecord): string {
  return (deviceKey === THIS_MACHINE ? '' : `[${manifest.device}] `) + findingLine(finding)
}

/** Brings the findings of live recordings to the developer: each faulty line in the terminal, and their count to its page. */
export class Announcer {
  private readonly watches = new Map<string, FindingWatch>()
  private readonly said = new Set<string>()
  /** By recording: its last change, and the one before. */
  private readonly changes = new Map<string, EpochMilliseconds[]>()

  constructor(
    private readonly store: FileStore,
    private readonly hooks: AnnouncerHooks,
  ) {}

  changed(id: string, isLive: boolean): void {
    if (isLive && !this.watches.has(id)) {
      const watch = new FindingWatch(this.store, id, {
        now: () => {
          const record = this.store.record(id)
          return record ? this.hooks.nowOf(record) : 0
        },
        onFindings: (findings) => this.announce(id, findings),
        onError: (error) => this.sayOnce(`The recording ${id} could not be checked: ${messageOf(error)}`),
        onEnd: () => (this.watches.delete(id), this.changes.delete(id)),
      })
      this.watches.set(id, watch)
    }
    this.watches.get(id)?.changed(isLive)
  }

  sayOnce(line: string): void {
    if (!this.said.has(line)) this.say(line)
    this.said.add(line)
  }

  private say(line: string): void {
    this.hooks.onLine(printable(line.slice(0, MAX_LINE)))
  }

  private announce(id: string, findings: Finding[]): void {
    const record = this.store.record(id)
    if (!record) return
    const { freshSince = -Infinity } = record.manifest
    const known = this.changes.get(id) ?? [freshSince, freshSince]
    const [, changeBefore] = known[0] === freshSince ? known : [freshSince, known[0]]
    this.changes.set(id, [freshSince, changeBefore])
    const lines = [
      ...groupBy(findings, ({ callSource, kind, group }) => faultyLineOf(callSource, kind + group)),
    ]
    const isCurrent = ({ time }: Finding): boolean => time >= freshSince
    this.hooks.onCount(id, lines.filter(([, all]) => all.some(isCurrent)).length)

    for (const digest of record.printed) this.said.add(digest)
    const news: Finding[] = []
    const noted = new Set(record.printed)
    for (const [line, all] of lines.slice(0, MAX_REMEMBERED / 2)) {
      const current = all.find(isCurrent)
      const [ever, now, before] = ['', freshSince, changeBefore].map((when) =>
        digestOf(line + when).slice(0, 12),
      )
      // A warning that every load gives is told once. An error is told again after each change.
      const isBack =
        current && !this.said.has(now) && (current.severity === 'error' || !this.said.has(before))
      if (!this.said.has(ever) || isBack) news.push(current ?? all[0])
      for (const digest of current ? [ever, now] : [ever])
        [this.said, noted].forEach((set) => set.add(digest))
    }
    for (const finding of news.slice(0, MAX_LINES_AT_ONCE)) this.say(lineOf(finding, record))
    if (news.length > MAX_LINES_AT_ONCE)
      this.say(`and ${news.length - MAX_LINES_AT_ONCE} more: run "npx frontcpu-devtools check".`)
    try {
      if (noted.size > record.printed.length)
        this.store.write({ ...record, printed: [...noted].slice(-MAX_REMEMBERED) })
    } catch {
      // If the disk is full this is not saved, and the next server prints the findings once more.
    }
  }
}
