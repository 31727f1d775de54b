import type { MultiRequestConfig, RequestConfig } from './definition'
import { HttpError, messageOf, statusOf } from './errors'
import type { Instruction } from './instruction'
import { FetchTransport } from './network/fetch-transport'
import { NetworkError, type TransportRequest, type TransportResponse } from './network/transport'
import { unwatched } from './network/unwatched'
import { type IHttpClient, shared } from './shared-settings'

const UNKNOWN_PHASE = 'unknown'

export function sendRequests(
  instruction: Instruction,
  config: RequestConfig | MultiRequestConfig,
): Promise<unknown> {
  return 'requests' in config ? sendSeveral(instruction, config) : send(instruction, config)
}

/** Records the end of the requests that an abort has cut short, ahead of the instruction's own end. */
export function closeRequests(instruction: Instruction): void {
  for (const requestId of instruction.openRequests ?? []) {
    recordFailure(instruction, requestId, instruction.fault?.error)
  }
  instruction.openRequests = undefined
}

async function sendSeveral(instruction: Instruction, config: MultiRequestConfig): Promise<unknown> {
  let results: unknown[] = []
  if (config.mode === 'parallel')
    results = await Promise.all(config.requests.map((one) => send(instruction, one)))
  else for (const one of config.requests) results.push(await send(instruction, one))
  return config.combineResults ? config.combineResults(results) : results
}

async function send(instruction: Instruction, config: RequestConfig): Promise<unknown> {
  const { core } = instruction
  const request = buildRequest(instruction, config)
  if (instruction.fault) throw instruction.fault.error
  const { requestId, method, url, headers, idempotent } = request
  const { correlationId } = instruction.context
  const client = core.config.transport ? undefined : shared.httpClient
  const sentAt = core.clock.now()
  const recordResponse = (status: number, size?: number, inferred?: true): void => {
    const latency = core.clock.now() - sentAt
    core
      .log()
      ?.catchUp()
      .emit(instruction, 'network.response_received', { status, latency, size, requestId, inferred })
  }

  const open = (instruction.openRequests ??= new Set()).add(requestId)
  const stillAwaited = (): boolean => open.delete(requestId) && !instruction.fault
  core
    .log()
    ?.catchUp()
    .emit(
      instruction,
      'network.request_sent',
      { method, url, headers, requestId, idempotent },
      { at: sentAt },
    )
  let response: TransportResponse
  try {
    if (client) {
      const body = await unwatched(() => sendWithClient(client, request), correlationId)
      // A client hands over only the body, so all that is known of the status is that it was a success.
      if (stillAwaited()) recordResponse(200, undefined, true)
      return body
    }
    const transport =
      core.config.transport ?? (core.defaultTransport ??= new FetchTransport({ clock: core.clock }))
    core.log()?.follow(transport)
    response = await unwatched(() => transport.send(request), correlationId)
  } catch (error) {
    if (stillAwaited()) {
      const status = statusOf(error)
      if (status) recordResponse(status)
      else recordFailure(instruction, requestId, error)
    }
    throw error
  }
  if (stillAwaited()) recordResponse(response.status, response.size)
  if (response.status >= 400) throw new HttpError(response.status, response.body)
  return response.body
}

function buildRequest(instruction: Instruction, config: RequestConfig): TransportRequest {
  const { payload, context } = instruction
  const { method, url, idempotent } = config
  const hasBody = method !== 'GET' && (method !== 'DELETE' || config.body)
  return {
    requestId: `${instruction.id}.${++instruction.requestsSent}`,
    method,
    url: typeof url === 'function' ? url(payload) : url,
    headers: { 'X-Correlation-ID': context.correlationId, ...config.headers },
    body: !hasBody ? undefined : config.body ? config.body(payload) : payload,
    idempotent,
    signal: instruction.signal,
    owner: instruction,
  }
}

function sendWithClient(
  client: Partial<IHttpClient>,
  request: TransportRequest,
): Promise<unknown> | undefined {
  const { url, headers, signal, body } = request
  const name = request.method.toLowerCase() as keyof IHttpClient
  if (!client[name]) throw new Error(`The client given to setHttpClient() needs a \`${name}\` method.`)
  return name === 'get' || name === 'delete'
    ? client[name](url, { headers, signal })
    : client[name](url, body, { headers, signal })
}

function recordFailure(instruction: Instruction, requestId: string, error: unknown): void {
  // Catching up first lets the trace say in which phase an aborted request was.
  const log = instruction.core.log()?.catchUp()
  const phase = error instanceof NetworkError ? error.phase : (instruction.failedPhase ?? UNKNOWN_PHASE)
  log?.emit(instruction, 'network.error', { phase, error: messageOf(error), requestId })
}
