import type { Finding } from '../../checks/finding'
import type { EpochMilliseconds } from '../../model/clock'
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
  /** By its writer's clock. */
  nowOf(record: KeptRecord): EpochMilliseconds
  onCount(id: string, count: number): void
  /** A line for the terminal, safe to print. */
  onLine(line: string): void
}

function lineOf(finding: Finding, { deviceKey, manifest }: KeptRecord): string {
  return (deviceKey === THIS_MACHINE ? '' : `[${manifest.device}] `) + findingLine(finding)
}

/** Brings the findings of live recordings to the developer: each fault once in the terminal, and a count to its page. */
export class Announcer {
  private readonly watches = new Map<string, FindingWatch>()
  private readonly said = new Set<string>()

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
        onEnd: () => this.watches.delete(id),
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
    this.hooks.onCount(id, findings.length)
    const record = this.store.record(id)
    if (!record) return
    const groups = new Map(
      findings.toReversed().map((finding) => [`${finding.kind} ${finding.group}`, finding]),
    )
    const unnoted = [...groups]
      .reverse()
      .map(([group, finding]) => ({ digest: digestOf(group).slice(0, 12), finding }))
      .slice(0, MAX_REMEMBERED)
      .filter(({ digest }) => !record.printed.includes(digest))
    const fresh = unnoted.filter(({ digest }) => !this.said.has(digest))
    for (const digest of [...record.printed, ...fresh.map(({ digest }) => digest)]) this.said.add(digest)
    if (unnoted.length === 0) return
    for (const { finding } of fresh.slice(0, MAX_LINES_AT_ONCE)) this.say(lineOf(finding, record))
    if (fresh.length > MAX_LINES_AT_ONCE)
      this.say(`and ${fresh.length - MAX_LINES_AT_ONCE} more: run "npx frontcpu-devtools check".`)
    try {
      const printed = [...record.printed, ...unnoted.map(({ digest }) => digest)].slice(-MAX_REMEMBERED)
      this.store.write({ ...record, printed })
    } catch {
      // On a full disk, the next server prints them once more.
    }
  }
}
