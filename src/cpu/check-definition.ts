import type { InstructionDefinition, RequestConfig } from './definition'
import { type SchedulingStrategy, STRATEGIES } from '../model/events'

const METHODS = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE']

const sound = /* @__PURE__ */ new WeakSet<InstructionDefinition>()

export function checkStrategy(strategy: SchedulingStrategy): void {
  if (!STRATEGIES.includes(strategy)) {
    throw new TypeError(`There is no strategy "${strategy}". Use one of ${STRATEGIES.join(', ')}.`)
  }
}

export function checkDefinition(type: string, definition: InstructionDefinition): void {
  if (sound.has(definition)) return
  const remedy = findRemedy(definition)
  if (remedy) throw new TypeError(`The definition of "${type}" cannot run: ${remedy}.`)
  sound.add(definition)
}

function findRemedy(definition: InstructionDefinition): string | undefined {
  if (!definition?.meta) return 'give it a `meta` object'
  const { meta, request, execute, validate, commit, optimistic } = definition
  const { resourceIdentifier, schedulingStrategy, priority, timeout } = meta
  if (!request && !execute) return 'give it a `request` or an `execute` function'
  for (const [name, callback] of Object.entries({ resourceIdentifier, execute, validate, commit })) {
    if (callback && typeof callback !== 'function') return `make \`${name}\` a function`
  }
  if (schedulingStrategy && !STRATEGIES.includes(schedulingStrategy)) {
    return `set \`meta.schedulingStrategy\` to one of ${STRATEGIES.join(', ')}`
  }
  if (!Number.isFinite(priority ?? 0)) return 'make `meta.priority` a finite number'
  if (typeof (timeout ?? 0) !== 'number' || !((timeout ?? 0) >= 0)) {
    return 'make `meta.timeout` a number of milliseconds, or 0 for none'
  }
  if (optimistic?.enabled && [optimistic.apply, optimistic.rollback].some((f) => typeof f !== 'function')) {
    return 'give `optimistic` both an `apply` and a `rollback` function'
  }
  if (!request) return undefined
  if (typeof request !== 'object' || !('requests' in request)) return findRequestRemedy(request)
  if (!Array.isArray(request.requests)) return 'make `request.requests` an array'
  return request.requests.map(findRequestRemedy).find(Boolean)
}

function findRequestRemedy(request: RequestConfig): string | undefined {
  if (!METHODS.includes(request?.method))
    return `set the request's \`method\` to one of ${METHODS.join(', ')}`
  if (!['string', 'function'].includes(typeof request.url)) return 'give the request a `url`'
  if (request.body && typeof request.body !== 'function') return 'make `body` a function of the payload'
  return undefined
}
