import { entryOf } from '../../model/collections'
import type { Step } from '../journey'
import { type AppRequest, type Fields, fieldsOf, keyOf, typeOf } from './request'
import type { TapedExchange, Tape } from './tape'

const MIN_GENERATED_LENGTH = 6

/**
 * What the patient replays show about a tape. They do just what the recorded user did, so a field that differs
 * in their requests is made up afresh each time, as a time or a random id is.
 */
export class Lessons {
  /** Writes that a patient replay does not send, so that no reply can be kept back for want of them. */
  readonly waived = new Set<TapedExchange>()
  private readonly changingFields = new Map<string, Set<string>>()
  private readonly taped: Map<TapedExchange, { type: string; fields: Fields }>
  private readonly byType = new Map<string, TapedExchange[]>()
  private readonly chosenText: string

  constructor(tape: Tape, steps: readonly Step[]) {
    this.taped = new Map(
      tape.exchanges.map((one) => [one, { type: typeOf(one.request), fields: fieldsOf(one.request) }]),
    )
    for (const [exchange, { type }] of this.taped) entryOf(this.byType, type, () => []).push(exchange)
    this.chosenText = JSON.stringify(steps.map(({ args }) => args))
  }

  /** The same for two requests that differ only in what changes each time. */
  keyOf(request: AppRequest): string {
    return this.steadyKey(typeOf(request), fieldsOf(request))
  }

  isChanging(request: AppRequest, field: string): boolean {
    return this.changingFields.get(typeOf(request))?.has(field) ?? false
  }

  /** The recordings of this very request, or else those that differ only in what changes each time. */
  recordingsOf(request: AppRequest): TapedExchange[] {
    const type = typeOf(request)
    const key = this.steadyKey(type, fieldsOf(request))
    return (this.byType.get(type) ?? []).filter((one) => this.steadyKey(type, this.fieldsOf(one)) === key)
  }

  /** Each recorded value that `request` has another one for, with that other one. */
  replacedValues(exchange: TapedExchange, request: AppRequest): [name: string, taped: string, now: string][] {
    const [taped, now] = [this.fieldsOf(exchange), fieldsOf(request)]
    return [...new Set([...taped.keys(), ...now.keys()])]
      .map((name): [string, string, string] => [name, taped.get(name) ?? '', now.get(name) ?? ''])
      .filter(([, before, after]) => before !== after)
  }

  /** Looks among `unasked` for the recording that `request` is, but for generated values, and learns their fields. */
  learn(request: AppRequest, unasked: readonly TapedExchange[]): void {
    const type = typeOf(request)
    for (const exchange of unasked.filter((one) => this.taped.get(one)?.type === type)) {
      const replaced = this.replacedValues(exchange, request)
      const isGenerated = (value: string): boolean =>
        (exchange.isWrite && /^[\d.]+$/.test(value)) ||
        (value.length >= MIN_GENERATED_LENGTH && !this.chosenText.includes(value))
      if (!replaced.every(([, taped, now]) => isGenerated(taped) && isGenerated(now))) continue
      for (const [name] of replaced) entryOf(this.changingFields, type, () => new Set()).add(name)
      return
    }
  }

  private fieldsOf(exchange: TapedExchange): Fields {
    return this.taped.get(exchange)?.fields ?? fieldsOf(exchange.request)
  }

  private steadyKey(type: string, fields: Fields): string {
    const changing = this.changingFields.get(type)
    return keyOf([...fields].filter(([name]) => !changing?.has(name)))
  }
}

export const isLongEnoughToReplace = (value: string): boolean => value.length >= MIN_GENERATED_LENGTH
