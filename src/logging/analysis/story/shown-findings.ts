// Findings with what the screens draw beside them: the names of their lanes, and a race's picture.
import type { Job } from '../../job'
import type { RecordingData } from '../../recording/recording-data'
import type { EvidenceLane, Example } from '../findings/example'
import {
  type FindingGroup,
  findingsInvolving,
  type FindingsReport,
  type Involvement,
  reportFindings,
} from '../findings/report'
import { nameOfRow } from '../instruction/shown-bar'
import { type Race, raceOf } from './race'
import { type RootRef, rootRefOf } from './refs'

const MOST_INVOLVING = 5

export interface ShownExample extends Example {
  lanes: (EvidenceLane & { name: string; root: RootRef | null })[]
  picture: Race | null
}

export interface ShownGroup extends FindingGroup {
  examples: ShownExample[]
}

export interface ShownReport extends FindingsReport {
  groups: ShownGroup[]
}

export interface ShownFinding extends Involvement {
  example: ShownExample
}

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
    return { ...lane, name: row ? nameOfRow(row) : lane.type, root: root ? rootRefOf(root) : null }
  })
  return { ...example, lanes, picture: pictureOf(data, example) }
}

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
    }))
    return { ...report, groups }
  })
}

/** Of the findings that name an instruction or a root, one of each group. */
export function findingsAbout(data: RecordingData, { id }: { id: string }): ShownFinding[] {
  return findingsInvolving(data, id)
    .filter(({ key }, index, all) => all.findIndex((other) => other.key === key) === index)
    .slice(0, MOST_INVOLVING)
    .map((finding) => ({ ...finding, example: shown(data, finding.example) }))
}
