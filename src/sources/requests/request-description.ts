import { pageOrigin } from '../../capture/network/page-url'
import type { RequestTraits } from '../../model/app-events'
import { type Operation, operationOf } from '../../model/operation'
import { hostOf, isOtherSite, requestType } from '../../model/request-type'
import { digestOf, type RequestBody, requestBodyOf } from './request-body'

export interface RequestFacts {
  method: string
  url: string
  /** By their names in lower case. */
  headers: Record<string, string>
  body: unknown
}

/** Hosts of other sites that the app reads from or signs in to. In development, its own API is often one. */
const backends = /* @__PURE__ */ new Set<string>()
const MAX_BACKENDS = 100

export function addHeader(headers: Record<string, string>, name: unknown, value: unknown): void {
  const key = String(name).toLowerCase()
  headers[key] = Object.hasOwn(headers, key) ? `${headers[key]}, ${value}` : `${value}`
}

/** What a request is. Whatever can wait is worked out when it is first asked for, which is mostly with the batch. */
export class RequestDescription {
  readonly method: string
  readonly url: string
  readonly headers: Record<string, string>
  readonly body: RequestBody
  private readonly page = pageOrigin()
  private readonly isOtherSite: boolean
  private readonly isUnknownHost: boolean
  private knownOperation: Operation | undefined | null = null
  private knownType: string | undefined

  constructor(
    { method, url, headers, body }: RequestFacts,
    private readonly routes: readonly string[] | undefined,
  ) {
    this.method = method
    this.url = url
    this.headers = headers
    this.body = requestBodyOf(body)
    this.isOtherSite = !url.startsWith(`${this.page}/`) && isOtherSite(url, this.page)
    if (headers.authorization) this.noteBackend()
    this.isUnknownHost = this.isOtherSite && !backends.has(hostOf(url))
  }

  get operation(): Operation | undefined {
    if (this.knownOperation !== null) return this.knownOperation
    const { shown } = this.body
    // A GraphQL upload is a form, with the operation in one field.
    const text: unknown = typeof shown === 'object' ? Object(shown).operations : shown
    return (this.knownOperation = operationOf(this.method, this.url, text))
  }

  get type(): string {
    const page = this.isOtherSite ? this.page : undefined
    return (this.knownType ??=
      this.operation?.type ?? requestType(this.method, this.url, { routes: this.routes, page }))
  }

  get originKey(): string {
    return this.url.slice(0, this.url.indexOf('//') + 2) + hostOf(this.url)
  }

  traits(): RequestTraits {
    const traits: RequestTraits = { type: this.type }
    const { identity } = this.body
    const isGet = this.method === 'GET' || this.method === 'HEAD'
    if (this.operation?.read && !isGet) traits.read = true
    if (this.isUnknownHost && !this.operation) traits.thirdParty = true
    if (identity !== undefined && !isGet) traits.bodyDigest = digestOf(identity)
    return traits
  }

  replyWasRead(): void {
    if (this.method === 'GET') this.noteBackend()
  }

  private noteBackend(): void {
    if (this.isOtherSite && backends.size < MAX_BACKENDS) backends.add(hostOf(this.url))
  }
}
