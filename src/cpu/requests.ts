import type { MultiRequestConfig, RequestConfig } from './definition'
import { HttpError } from '../model/errors'
import type { Instruction } from './instruction'
import { FetchTransport } from './network/fetch-transport'
import type { TransportRequest, TransportResponse } from '../capture/network/transport'
import { hide, hideCorrelated, unhide } from '../capture/network/unwatched'
import { type IHttpClient, shared } from './shared-settings'

export function sendRequests(
  instruction: Instruction,
  config: RequestConfig | MultiRequestConfig,
): Promise<unknown> {
  return 'requests' in config ? sendSeveral(instruction, config) : send(instruction, config)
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
  const { requestId } = request
  const client = core.config.transport ? undefined : shared.httpClient
  const unhideCorrelated = hideCorrelated(instruction.context.correlationId, request)
  let response: TransportResponse
  try {
    if (client) {
      core.observer()?.requests.sending(instruction, request, undefined)
      const body = await unwatched(request, () => sendWithClient(client, request))
      core.observer()?.requests.answered(instruction, requestId)
      return body
    }
    const transport =
      core.config.transport ?? (core.defaultTransport ??= new FetchTransport({ clock: core.clock }))
    core.observer()?.requests.sending(instruction, request, transport)
    response = await unwatched(request, () => transport.send(request))
  } catch (error) {
    core.observer()?.requests.failed(instruction, requestId, error)
    throw error
  } finally {
    unhideCorrelated?.()
  }
  core.observer()?.requests.answered(instruction, requestId, response)
  if (response.status >= 400) throw new HttpError(response.status, response.body)
  return response.body
}

function unwatched<Result>(request: TransportRequest, start: () => Result): Result {
  const outer = hide(request)
  try {
    return start()
  } finally {
    unhide(outer)
  }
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
