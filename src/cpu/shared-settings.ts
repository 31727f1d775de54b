// These settings are for the whole page. A pipeline uses each only if it was not given its own.
import { checkStrategy } from './check-definition'
import type { ISADefinition, Untyped } from './definition'
import type { SchedulingStrategy } from '../model/events'
import { matchesGlob } from '../model/glob'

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

export interface ResourceStrategyConfig {
  /** A resource id, in which `*` stands for any text. The first pattern that matches wins. */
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

export function matchStrategy(
  strategies: readonly ResourceStrategyConfig[],
  resource: string,
): SchedulingStrategy | undefined {
  return strategies.find(({ pattern }) => matchesGlob(pattern, resource))?.strategy
}
