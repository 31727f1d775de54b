// The page-wide settings of `front-cpu`. A pipeline falls back on each only if it was not given its own.
import { checkStrategy } from './check-definition'
import type { ISADefinition, Untyped } from './definition'
import type { SchedulingStrategy } from '../model/events'

export interface IRequestConfig {
  headers?: Record<string, string>
  [option: string]: Untyped
}

/** Only the methods that the definitions use are needed. Each resolves to the decoded body. */
export interface IHttpClient {
  get<Body>(url: string, config?: IRequestConfig): Promise<Body>
  delete<Body>(url: string, config?: IRequestConfig): Promise<Body>
  post<Body>(url: string, data?: Untyped, config?: IRequestConfig): Promise<Body>
  put<Body>(url: string, data?: Untyped, config?: IRequestConfig): Promise<Body>
  patch<Body>(url: string, data?: Untyped, config?: IRequestConfig): Promise<Body>
}

export interface ICorrelationIdGenerator {
  generate(): string
}

/** Part of the `front-cpu` types; no function takes one. */
export type ILogger = Record<
  'debug' | 'info' | 'warn' | 'error',
  (tag: string, message: string, data?: Untyped) => void
>

/** Part of the `front-cpu` types; no function takes one. */
export interface StrategyContext {
  instructionId: string
  resourceId: string
  strategy: SchedulingStrategy
  cancelled: boolean
}

export interface ResourceStrategyConfig {
  /** A resource id, or a prefix followed by `*`. The first pattern that matches wins. */
  pattern: string
  strategy: SchedulingStrategy
  description?: string
}

interface SharedSettings {
  isa: ISADefinition
  strategies: ResourceStrategyConfig[]
  defaultStrategy: SchedulingStrategy
  httpClient?: Partial<IHttpClient>
  correlationIds?: ICorrelationIdGenerator
}

export const shared: SharedSettings = { isa: {}, strategies: [], defaultStrategy: 'serial' }

export function registerISA(isa: ISADefinition): void {
  shared.isa = { ...shared.isa, ...isa }
}

export function getISA(): ISADefinition {
  return shared.isa
}

export function clearISA(): void {
  shared.isa = {}
}

/** `undefined` goes back to `fetch`. */
export function setHttpClient(client: Partial<IHttpClient> | undefined): void {
  shared.httpClient = client
}

export function setCorrelationIdGenerator(generator: ICorrelationIdGenerator | undefined): void {
  shared.correlationIds = generator
}

export function registerResourceStrategy(config: ResourceStrategyConfig): void {
  checkStrategy(config.strategy)
  const known = shared.strategies.findIndex(({ pattern }) => pattern === config.pattern)
  shared.strategies[known < 0 ? shared.strategies.length : known] = config
}

export function registerResourceStrategies(configs: readonly ResourceStrategyConfig[]): void {
  for (const config of configs) registerResourceStrategy(config)
}

export function setDefaultSchedulingStrategy(strategy: SchedulingStrategy): void {
  checkStrategy(strategy)
  shared.defaultStrategy = strategy
}

/** The strategy of the first pattern that matches. */
export function matchStrategy(
  strategies: readonly ResourceStrategyConfig[],
  resource: string,
): SchedulingStrategy | undefined {
  return strategies.find(({ pattern }) =>
    pattern.endsWith('*') ? resource.startsWith(pattern.slice(0, -1)) : resource === pattern,
  )?.strategy
}
