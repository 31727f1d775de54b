export { Pipeline, type DispatchOptions } from './cpu/pipeline'
export type { PipelineConfig } from './cpu/config'
export type { IReactiveState, PipelineStatus } from './cpu/status'
export type { Thresholds } from './capture/performance-monitor'
export type { PushHandler, PushMessage } from './cpu/stages/interrupt'
export {
  defineInstruction,
  type HttpMethod,
  type InstructionContext,
  type InstructionDefinition,
  type InstructionMeta,
  type ISADefinition,
  type MultiRequestConfig,
  type OptimisticConfig,
  type OptimisticSnapshot,
  type QueuedInstruction,
  type RequestConfig,
} from './cpu/definition'
export {
  clearISA,
  getISA,
  registerISA,
  registerResourceStrategies,
  registerResourceStrategy,
  setCorrelationIdGenerator,
  setDefaultSchedulingStrategy,
  setHttpClient,
  type ICorrelationIdGenerator,
  type IHttpClient,
  type IRequestConfig,
  type ResourceStrategyConfig,
} from './cpu/shared-settings'
export {
  cancelInstruction,
  cancelInstructions,
  getCancellationInfo,
  isInstructionCancelled,
} from './cpu/cancellation'
export { cancellableDelay, makeAbortable } from './cpu/abortable'
export { CancelledError, HttpError, TimeoutError } from './model/errors'

export {
  CPUEventType,
  InstructionStatus,
  PipelineStage,
  type CPUEvent,
  type EventDraft,
  type EventPayloads,
  type SchedulingStrategy,
} from './model/events'
export { pipelineSink, type PipelineSink } from './capture/pipeline/observer'
export type { EventSink } from './capture/event-sink'
export type { Clock } from './model/clock'
export { VirtualClock } from './model/virtual-clock'

export { FetchTransport, type FetchTransportOptions } from './cpu/network/fetch-transport'
export {
  NETWORK_PROFILES,
  SimulatedNetwork,
  type NetworkProfile,
  type NetworkSettings,
  type ServerReply,
  type SimulatedNetworkOptions,
} from './cpu/network/simulated-network'
export type { TraceEvent } from './model/trace-event'
export {
  NetworkError,
  type NetworkEngineExecutionDiagnostics,
  type TraceListener,
  type TraceSubscription,
  type Transport,
  type TransportRequest,
  type TransportResponse,
} from './capture/network/transport'

export { watchRequests, type WatchRequestsOptions } from './sources/requests'
export { startRecording, type StartRecordingOptions } from './page/start-recording'
export { cpuDebugger, cpuEventCollector, cpuLogger } from './logging/client'
export type { Finding, Severity, SkippedCheck } from './checks/finding'
export type { ProvokeSettings } from './model/app-events'
export { type FindingOptions, Recording, type RecordingOptions } from './logging/recording-api'
