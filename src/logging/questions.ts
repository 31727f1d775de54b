import { activityOf, extentOf } from '../analysis/overview/activity'
import { compare } from '../analysis/compare/compare'
import { relatedInstructions } from '../analysis/instruction/blocking'
import { conflictSummary } from '../analysis/conflicts/conflict-summary'
import { conflictList } from '../analysis/conflicts/conflict-waits'
import { inFlightOf } from '../analysis/overview/in-flight'
import { instructionDetail, instructionEvent } from '../analysis/instruction/instruction-detail'
import { momentAt, stepFrom } from '../analysis/timeline/moment'
import { networkSummary, openRequests } from '../analysis/network/network-summary'
import { overviewOf } from '../analysis/overview/overview'
import { performanceReport } from '../analysis/performance/performance-report'
import { blamedRoots, findingsAbout, shownFindings } from '../analysis/story/shown-findings'
import { eventResults, instructionResults } from '../analysis/query/query-results'
import { statsOf } from '../analysis/shared/recording-stats'
import { requestList } from '../analysis/network/request-list'
import { resourceLanes } from '../analysis/conflicts/resource-lanes'
import { rollbackList, rollbackSummary } from '../analysis/rollbacks/rollback-summary'
import { placeHistory, placeList, writeDetail } from '../analysis/state/places'
import { mostTellingStory, storyList, storyOf } from '../analysis/story/story'
import { timelinePage } from '../analysis/timeline/timeline'
import { traitsOf } from '../analysis/overview/traits'
import { vitalsOf } from '../analysis/overview/vitals'
import { choicesOf } from '../analysis/what-if/choices'
import { predict } from '../analysis/what-if/predict'
import type { Job } from '../model/job'
import { vocabularyOf } from '../query/vocabulary'
import type { RecordingData } from '../recording/recording-data'

/** Runs in the worker. Its arguments and its answer are plain data, and the answer is of bounded size. */
export type Question = (data: RecordingData, args: never, job: Job, read: ReadRecording) => unknown

export type ReadRecording = (id: string, job: Job) => Promise<RecordingData>

/** All that the dashboard can ask of a recording, through `LoggerClient.ask`. */
export const questions = {
  activity: activityOf,
  blamedRoots,
  compare,
  conflictList,
  conflictSummary,
  eventResults,
  extent: extentOf,
  inFlight: inFlightOf,
  instruction: instructionDetail,
  instructionEvent,
  instructionResults,
  moment: momentAt,
  mostTellingStory,
  networkSummary,
  openRequests,
  overview: overviewOf,
  performance: performanceReport,
  findings: shownFindings,
  findingsAbout,
  placeHistory,
  placeList,
  relatedInstructions,
  requestList,
  resourceLanes,
  rollbackList,
  rollbackSummary,
  stats: statsOf,
  step: stepFrom,
  story: storyOf,
  storyList,
  timeline: timelinePage,
  traits: traitsOf,
  vitals: vitalsOf,
  vocabulary: vocabularyOf,
  whatIf: predict,
  whatIfChoices: choicesOf,
  write: writeDetail,
} satisfies Record<string, Question>

export type QuestionName = keyof typeof questions
export type QuestionArguments<Name extends QuestionName> =
  Parameters<(typeof questions)[Name]> extends [unknown, infer Arguments, ...unknown[]] ? Arguments : unknown
export type Answer<Name extends QuestionName> = Awaited<ReturnType<(typeof questions)[Name]>>
