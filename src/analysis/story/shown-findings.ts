import type { Job } from '../../model/job'
import type { RecordingData } from '../../recording/recording-data'
import type { Scope } from '../../recording/scope'
import { type EvidenceLane, type Example, rootIdsOf } from '../../checks/example'
import { faultyLineOf } from '../../checks/faulty-line'
import { type Severity, timeOf } from '../../checks/fault'
import {
  type FindingGroup,
  findingsInvolving,
  type FindingsReport,
  type Involvement,
  reportFindings,
} from '../../checks/report'
import type { FindingKind } from '../../checks/rule'
import { scanInSlices } from '../../checks/scan'
import { nameOfRow } from '../instruction/shown-bar'
import { groupBy, highest } from '../../model/collections'
import { type Race, raceOf } from './race'
import { type RootRef, rootRefOf } from './refs'

const MAX_INVOLVING = 5
const MAX_BLAMED_OF_A_KIND = 500

export interface ShownExample extends Example {
  lanes: (EvidenceLane & { name: string; root: RootRef | null; failed: boolean })[]
  picture: Race | null
  /** The app has reloaded or taken a hot update since, so its code may be another. */
  outdated: boolean
}

export interface ShownGroup extends FindingGroup {
  examples: ShownExample[]
  outdated: boolean
}

export interface ShownReport extends FindingsReport {
  groups: ShownGroup[]
  /** How many lines are at fault, each by its worst finding. The `outdated` have had none since the last change. */
  lines: Record<Severity | 'outdated', number>
}

export interface ShownFinding extends Involvement {
  example: ShownExample
}

export interface Blame {
  kind: FindingKind
  severity: Severity
}

/** Only a running app can have been fixed in the meantime. */
const isOutdated = ({ state }: RecordingData, time: number): boolean =>
  state.live && time < (state.freshSince ?? -Infinity)

function pictureOf(data: RecordingData, { race }: Example): Race | null {
  const writes = data.app.places.get(race?.placeId ?? '')?.writes ?? []
  const [older, newer] = [race?.older, race?.newer].map((at) =>
    writes.findLast(({ position }) => position === at),
  )
  return older && newer ? raceOf(data, older, newer) : null
}

function shown(data: RecordingData, example: Example): ShownExample {
  const lanes = example.lanes.map((lane) => {
    const [root, row] = lane.isRoot ? [data.app.root(lane.id)] : [undefined, data.row(lane.id)]
    return {
      ...lane,
      name: row ? nameOfRow(row) : lane.type,
      root: root ? rootRefOf(root) : null,
      failed: row?.status === 'failed',
    }
  })
  return {
    ...example,
    lanes,
    picture: pictureOf(data, example),
    outdated: isOutdated(data, example.faultTime),
  }
}

/** Errors come first, and within a severity the findings of the app's present code. */
const byUrgency = (a: ShownGroup, b: ShownGroup): number =>
  Number(b.severity === 'error') - Number(a.severity === 'error') || Number(a.outdated) - Number(b.outdated)

export function shownFindings(
  data: RecordingData,
  asked: Parameters<typeof reportFindings>[1],
  job: Job,
): Promise<ShownReport> {
  return data.withoutEviction(async () => {
    const report = await reportFindings(data, asked, job)
    const groups = report.groups.map((group) => ({
      ...group,
      examples: group.examples.map((one) => shown(data, one)),
      outdated: isOutdated(data, group.latest),
    }))
    const lines = { error: 0, warning: 0, outdated: 0 }
    for (const same of groupBy(groups, ({ callSource, key }) => faultyLineOf(callSource, key)).values()) {
      const current = same
        .filter(({ outdated }) => !outdated)
        .sort(byUrgency)
        .at(0)
      lines[current?.severity ?? 'outdated']++
    }
    return { ...report, lines, groups: groups.sort(byUrgency) }
  })
}

/** Of the findings that name an instruction, a root or a place, one of each group. */
export function findingsAbout(data: RecordingData, { id }: { id: string }): ShownFinding[] {
  return findingsInvolving(data, id)
    .filter(({ key }, index, all) => all.findIndex((other) => other.key === key) === index)
    .slice(0, MAX_INVOLVING)
    .map((finding) => ({ ...finding, example: shown(data, finding.example) }))
}

/**
 * Gives the worst finding of each root that is at fault, by the root's id. If there are very many, it takes the latest.
 */
export function blamedRoots(data: RecordingData, scope: Scope, job: Job): Promise<Map<string, Blame>> {
  return scanInSlices(data, scope, job, (checks) => {
    const blamed = new Map<string, Blame>()
    for (const { kind, faults, ...check } of checks) {
      for (const fault of highest(faults, MAX_BLAMED_OF_A_KIND, timeOf)) {
        const [id] = rootIdsOf(fault)
        const [severity, known] = [fault.severity ?? check.severity, blamed.get(id)]
        if (id && (!known || (known.severity === 'warning' && severity === 'error')))
          blamed.set(id, { kind, severity })
      }
    }
    return blamed
  })
}
