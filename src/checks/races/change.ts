import { isObject } from '../../capture/writes/differences'
import type { Basis } from '../../model/app-events'
import type { RootRow, SentRequest, WriteRow } from '../../recording/app-rows'
import type { RecordingData } from '../../recording/recording-data'
import { hasFailed, isRead } from '../../recording/request-meaning'
import { recordedValues } from '../../recording/written-values'
import { holderWriteOf, replyOf } from '../write-order'
import { Effect, factsOf, isText } from './effect'

/** What one root did to one place, by one write or by several. */
export class Change {
  readonly first: WriteRow
  readonly last: WriteRow
  readonly root: RootRow
  /** The request that last woke its code. */
  readonly reply: SentRequest | undefined
  readonly before: unknown
  readonly after: unknown
  readonly effect = new Effect()
  readonly basis: Basis | null
  /** How much of the new value is its reply's. Null where that was not seen. */
  readonly share: WriteRow['fromReply']

  constructor(
    data: RecordingData,
    readonly writes: readonly WriteRow[],
  ) {
    const values = writes.map((write) => recordedValues(data.table, write))
    writes.forEach((write, index) => this.effect.add(write, values[index]))
    this.first = writes[0]
    this.last = writes[writes.length - 1]
    this.root = this.first.root as RootRow
    this.reply = replyOf(data, this.last)
    this.before = values[0].before
    this.after = values[values.length - 1].after
    // Filling a list that one has just emptied builds on nothing of anybody else's.
    this.basis = (writes.find(({ basis }) => basis !== 'current') ?? this.first).basis
    const shares = writes.map((write) => holderWriteOf(data, write).fromReply)
    const share = (['whole', 'part', null] as const).find((one) => shares.includes(one))
    // A number that merely contains one of the reply's does so by chance.
    this.share = share === undefined || (share === 'part' && typeof this.after === 'number') ? 'none' : share
  }

  get isUnchanged(): boolean {
    return this.writes.every((write) => write.is('unchanged'))
  }

  get isEmptied(): boolean {
    return this.basis !== 'current' && !this.last.is('partial') && factsOf(this.last, this.after).length === 0
  }

  /** The place was empty, or 0, so that building on it would have given the same value as replacing it. */
  get startsFromNothing(): boolean {
    return (
      this.effect.gained.length > 0 &&
      !isText(this.first) &&
      (this.before === 0 || factsOf(this.first, this.before).length === 0)
    )
  }

  /** It put what it had read into an empty element, which looks the same whether it replaces or appends. */
  get fillsEmptyElement(): boolean {
    const isOnScreen = isText(this.first) && this.first.is('drawn') && !this.first.is('partial')
    return isOnScreen && this.effect.lost.length === 0 && this.followsRead && this.isFromReply
  }

  /** It holds many things, so that a write may change some of them and keep the rest. */
  get hasParts(): boolean {
    if (isText(this.last)) return true
    return [this.before, this.after].some((value) => isObject(value) && !(value instanceof Date))
  }

  get isFromReply(): boolean {
    return this.share === 'whole' || this.share === 'part'
  }

  /** The user made it, by the handler of an input or by what that started. */
  get isUsers(): boolean {
    return this.root.kind === 'interaction' || this.root.kind === 'navigation'
  }

  get isTyped(): boolean {
    return this.root.trigger === 'input' && !this.reply && !this.hasParts
  }

  get followsFailure(): boolean {
    return this.reply !== undefined && hasFailed(this.reply.request)
  }

  get followsRead(): boolean {
    return this.reply !== undefined && isRead(this.reply.request)
  }

  /** The request by which its root changes something on the server. */
  get save(): SentRequest | undefined {
    return this.root.requests.find(({ request }) => !isRead(request) && !request.thirdParty)
  }

  /** By how much it moved a number, or the one number in a text. */
  get step(): number | undefined {
    const [lost, gained] = [this.effect.lost, this.effect.gained].map((facts) =>
      facts.flatMap((fact) => /^\s(-?[\d.]+);$/.exec(fact)?.[1] ?? []),
    )
    const isCount = lost.length === 1 && gained.length === 1 && this.effect.gained.length <= 2
    return isCount ? Number(gained[0]) - Number(lost[0]) : undefined
  }

  /** Most of what was there is gone. */
  get dropsMost(): boolean {
    const lost = this.effect.onlyAdds ? 0 : this.effect.lost.length
    return lost > 0 && !this.first.is('partial') && 2 * lost >= new Set(factsOf(this.first, this.before)).size
  }

  /** It is the reply itself that now stands in the place. */
  get isWholeReply(): boolean {
    return this.share === 'whole' && this.basis !== 'current' && !isText(this.last)
  }

  /** The new value does not depend on the old one, going by the code where that is known and else by the values. */
  get replaces(): boolean {
    const { basis, first } = this
    if (basis === 'current' || basis === 'earlier') return false
    // A read of the place, with nothing else to account for the new value.
    if (basis === null && first.is('readFirst') && !this.isFromReply) return false
    if (!this.hasParts)
      return basis === 'own' || (this.isWholeReply && this.followsRead) || !this.countsOrGrows
    if (this.isEmptied) return basis === 'own' || !this.save || this.followsFailure
    // A record of the code's own may be a copy of the old one with a field or two changed.
    if (basis === 'own' && (isText(first) || Array.isArray(this.after))) return true
    return (
      this.isWholeReply ||
      (this.dropsMost && this.effect.gained.length > 0 && (basis === 'own' || !this.isTally))
    )
  }

  /** It moved a number by one, as a count of things that happen does. */
  get isTally(): boolean {
    return Math.abs(this.step ?? 0) === 1
  }

  private get countsOrGrows(): boolean {
    return this.isTally || (this.effect.onlyAdds && this.effect.lost.length > 0)
  }
}
