import * as v from 'valibot'
import { checkTogether, doubtInEnglish, fails, type Finding } from '../../checks/finding'
import { type Doubt, lossesOf, verdictOf } from '../../checks/verdict'
import { instructionDetail } from '../../analysis/instruction/instruction-detail'
import { groupBy } from '../../model/collections'
import { startJob } from '../../model/job'
import { FIELD_NAMES } from '../../query/fields'
import { selectInstructions } from '../../query/select-instructions'
import { durationOf } from '../../recording/row'
import type { CallSource } from '../../model/call-source'
import { toMarkdown } from '../../phrasing/markdown'
import type { KeptRecordings } from '../relay/kept-recordings'
import { counted } from '../terminal/printable'
import { pageOfItems, pageOfText } from './answers'
import { type OpenedRecording, openRecording } from './open-recording'

const MAX_EVIDENCE = 8
const MAX_IDS = 4
const MAX_DOUBTS = 5

interface Tool {
  description: string
  input: v.GenericSchema
  /** `args` have passed `input`. Resolves to the answer's lines. */
  run(kept: KeptRecordings, args: never): Promise<string[]>
}

function tool<Entries extends v.ObjectEntries>(
  description: string,
  entries: Entries,
  run: (
    kept: KeptRecordings,
    args: v.InferOutput<v.StrictObjectSchema<Entries, undefined>>,
  ) => Promise<string[]>,
): Tool {
  return { description, input: v.strictObject(entries), run }
}

const whole = v.pipe(v.number(), v.integer(), v.minValue(0))
const offset = v.optional(
  v.pipe(whole, v.description('Where the page starts, as the previous answer said.')),
  0,
)
const paging = { offset, limit: v.optional(v.pipe(whole, v.minValue(1), v.maxValue(100)), 20) }
const recording = v.optional(
  v.pipe(
    v.string(),
    v.description(
      "An id from list_recordings, or the path of a .fcpu file from a test or a hunt. By default the latest from this machine's browsers.",
    ),
  ),
)
const since = v.optional(
  v.pipe(
    v.picklist(['start', 'last-change']),
    v.description(
      '"last-change" keeps to what came after the last reload or hot update. Use it to verify a fix.',
    ),
  ),
  'start',
)

const iso = (time: number): string => (Math.abs(time) <= 8.64e15 ? new Date(time).toISOString() : 'unknown')
const lineOf = (source: CallSource | null | undefined): string | undefined =>
  source ? `${source.file}:${source.line}` : undefined

function heading({ info, freshSince }: OpenedRecording): string {
  const state = info.live ? 'its page is open' : 'its page is closed'
  return `Recording ${info.id}: ${state}, last written ${iso(info.updatedAt)}, last reload or hot update ${iso(freshSince)}.`
}

/** An answer from a part of a recording can miss things, so it says what is lacking. */
function headingWithLosses(opened: OpenedRecording, doubts: Doubt[]): string[] {
  return [heading(opened), ...[...lossesOf(opened.data), ...doubts].map(doubtInEnglish)]
}

const quotesApp = ({ facts = {} }: Doubt): boolean =>
  Object.values(facts).some((fact) => typeof fact === 'string')

const VERDICTS = { clean: 'clean', faults: 'faults', 'cannot-tell': 'cannot tell whether there are faults' }

function shownFinding(alike: Finding[], fresh: Set<string>): object {
  const latest = alike.reduce((a, b) => (b.time > a.time ? b : a))
  const { kind, severity, summary, evidence, fix, callSource, instructionIds, inferred, provoked, time } =
    latest
  return {
    kind,
    severity,
    at: lineOf(callSource),
    calls: latest.callChain?.map(lineOf),
    summary,
    evidence: evidence.slice(0, MAX_EVIDENCE),
    fix,
    instructionIds: instructionIds.slice(0, MAX_IDS),
    occurrences: alike.length,
    lastSeen: iso(time),
    seenSinceLastChange: fresh.has(latest.id),
    inferred: inferred || undefined,
    provokedBy: provoked?.repeat,
  }
}

export const TOOLS: Record<string, Tool> = {
  list_recordings: tool(
    'Lists the recordings that the Vite dev server has kept for this project, the latest first. Each is one browser tab.',
    paging,
    async (kept, page) => {
      const all = kept.list()
      if (all.length === 0)
        return ['There is no recording. Start the dev server with the frontcpu() plugin, and use the app.']
      return pageOfItems(all, page, ({ id, name, device, isLocal, live, events, updatedAt }) => {
        return { id, name, device, thisMachine: isLocal, live, events, lastWritten: iso(updatedAt) }
      })
    },
  ),

  get_findings: tool(
    'Names the async faults seen in the running app, such as races, double submits and N+1 requests, each with its ' +
      'file:line, evidence and fix. After a fix, repeat the steps in the browser, then ask with since: "last-change".',
    { recording, since, ...paging },
    async (kept, args) => {
      const isFresh = args.since === 'last-change'
      const { recordings, doubts } = await openRecording(
        kept,
        args.recording,
        isFresh ? 'since-change' : 'ever',
      )
      const parts = recordings.map(({ data, info, freshSince }) => {
        return { data, recording: info.id, since: isFresh ? freshSince : undefined }
      })
      const { findings, skipped, ...checked } = await checkTogether(parts, startJob())
      const verdict = verdictOf(findings.filter((one) => fails(one)).length, [...checked.doubts, ...doubts])
      const groups = [...groupBy(findings, ({ kind, group }) => `${kind} ${group}`).values()]
      // Each page has its own last change, since opening a second tab changes nothing in the first.
      const sinceChange = recordings.map(({ data, freshSince }) => ({ data, since: freshSince }))
      const fresh = new Set((await checkTogether(sinceChange, startJob())).findings.map(({ id }) => id))
      const instructions = sinceChange.flatMap(({ data, since }) =>
        data.rows.filter(({ start }) => start >= since),
      ).length
      const interactions = sinceChange.flatMap(({ data, since }) =>
        data.app.roots.filter(({ kind, start }) => kind === 'interaction' && start >= since),
      ).length
      const reasons = groupBy(
        skipped,
        ({ partly, reason }) => `${partly ? 'ran in part' : 'could not run'} (${reason})`,
      )
      const others = kept
        .list()
        .filter(({ id, live }) => live && !parts.some((part) => part.recording === id)).length
      return [
        `Verdict: ${VERDICTS[verdict.outcome]}.`,
        ...recordings.slice(0, MAX_IDS).map(heading),
        ...(recordings.length > 1
          ? [`These pages were open together, and all ${recordings.length} were checked.`]
          : []),
        ...verdict.doubts
          .filter((doubt) => !quotesApp(doubt))
          .slice(0, MAX_DOUBTS)
          .map(doubtInEnglish),
        ...(others > 0 ? [`Other open pages, which this leaves out: ${others}. See list_recordings.`] : []),
        ...(isFresh ? [] : [`Findings in the whole recording: ${findings.length}.`]),
        `Since the last change: ${counted(fresh.size, 'finding')}, in ${counted(interactions, 'user interaction')} and ${counted(instructions, 'instruction')}.`,
        ...(fresh.size === 0
          ? ['That shows a fix only if the steps that caused the fault were repeated since.']
          : []),
        ...[...reasons].map(
          ([reason, checks]) => `Checks that ${reason}: ${checks.map(({ kind }) => kind).join(', ')}.`,
        ),
        ...pageOfItems(groups, args, (alike) => shownFinding(alike, fresh)),
        ...pageOfItems(verdict.doubts.filter(quotesApp), { offset: 0, limit: MAX_DOUBTS }, (doubt) => ({
          doubt: doubtInEnglish(doubt),
          at: lineOf(doubt.conflict?.callSource),
        })),
      ]
    },
  ),

  explain: tool(
    'Explains one instruction (a request, action, query or mutation): what caused it, where its time went, why it ' +
      'failed or rolled back, and what it wrote.',
    {
      id: v.pipe(v.string(), v.description('An instruction id from get_findings or query.')),
      recording,
      offset,
    },
    async (kept, args) => {
      const { recordings, doubts } = await openRecording(kept, args.recording, 'ever')
      for (const opened of recordings) {
        const detail = instructionDetail(opened.data, { id: args.id })
        if (detail)
          return [...headingWithLosses(opened, doubts), ...pageOfText(toMarkdown(detail), args.offset)]
      }
      throw new Error(
        `The recording ${recordings[0].info.id} has no instruction with that id. Find one with query.`,
      )
    },
  ),

  query: tool(
    'Finds instructions (requests, actions, queries, mutations). All terms must hold, and "-" negates one: ' +
      `status:failed duration>200ms type:"GET /api/*" -http:404. Fields: ${FIELD_NAMES.filter((name) => !name.includes('.')).join(', ')}.`,
    {
      query: v.optional(v.pipe(v.string(), v.maxLength(2_000)), ''),
      sort: v.optional(v.picklist(['-start', 'start', '-duration', 'duration']), '-start'),
      recording,
      since,
      ...paging,
    },
    async (kept, args) => {
      const { recordings, doubts } = await openRecording(kept, args.recording)
      const [opened] = recordings
      const { data, freshSince } = opened
      const from = args.since === 'last-change' ? freshSince : -Infinity
      const rows = selectInstructions(data, { query: args.query, sort: args.sort }).filter(
        ({ start }) => start >= from,
      )
      const page = pageOfItems(rows, args, (row) => {
        const duration = durationOf(row)
        return {
          id: row.id,
          type: row.type,
          kind: row.kind ?? undefined,
          status: data.isInterrupted(row) ? 'interrupted' : row.status,
          rolledBack: row.rolledBackAt !== null || undefined,
          start: iso(row.start),
          durationMs: duration === null ? null : Math.round(duration * 10) / 10,
          error: row.error ?? undefined,
          at: lineOf(data.callSourceOf(row)),
        }
      })
      return [...headingWithLosses(opened, doubts), `Instructions that match: ${rows.length}.`, ...page]
    },
  ),
}
