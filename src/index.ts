export { Pipeline, type DispatchOptions } from './cpu/pipeline'
export type { PipelineConfig } from './cpu/core'
export type { IReactiveState, PipelineStatus } from './cpu/status'
export type { Thresholds } from './cpu/performance-monitor'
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
  type WriteBackExecution,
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
  type ILogger,
  type IRequestConfig,
  type ResourceStrategyConfig,
  type StrategyContext,
} from './cpu/shared-settings'
export {
  cancelInstruction,
  cancelInstructions,
  cancellableDelay,
  getCancellationInfo,
  isInstructionCancelled,
  makeAbortable,
} from './cpu/cancellation'
export { CancelledError, HttpError, TimeoutError } from './cpu/errors'

export {
  CPUEventType,
  InstructionStatus,
  InstructionStatus as InstructionStatusEnum,
  PipelineStage,
  PipelineStage as PipelineStageEnum,
  type CPUEvent,
  type EventDraft,
  type EventPayloads,
  type SchedulingStrategy,
} from './cpu/events'
export { pipelineSink, type PipelineSink } from './cpu/observer/observer'
export type { EventSink } from './cpu/event-sink'
export type { Clock } from './cpu/clock'
export { VirtualClock } from './cpu/virtual-clock'

export { FetchTransport, type FetchTransportOptions } from './cpu/network/fetch-transport'
export {
  NETWORK_PROFILES,
  SimulatedNetwork,
  type NetworkProfile,
  type NetworkSettings,
  type ServerReply,
  type SimulatedNetworkOptions,
} from './cpu/network/simulated-network'
export type { TraceEvent } from './cpu/network/trace-event'
export {
  NetworkError,
  type NetworkEngineExecutionDiagnostics,
  type TraceListener,
  type TraceSubscription,
  type Transport,
  type TransportRequest,
  type TransportResponse,
} from './cpu/network/transport'

export { watchRequests, type WatchRequestsOptions } from './integrations/requests'
export { startRecording, type StartRecordingOptions } from './integrations/start-recording'
export { cpuDebugger, cpuEventCollector, cpuLogger } from './logging/client'
export { Recording, type RecordingOptions } from './logging/recording-api'
