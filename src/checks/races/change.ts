import { isObject } from '../../capture/writes/differences'
import type { Basis } from '../../model/app-events'
import type { RootRow, SentRequest, WriteRow } from '../../recording/app-rows'
import type { RecordingData } from '../../recording/recording-data'
import { hasFailed, isRead } from '../../recording/request-meaning'
import { recordedValues, type WrittenValues } from '../../recording/written-values'
import { holderWriteOf, isSameTurn, replyOf } from '../write-order'
import { Effect, factsOf, isText } from './effect'

/** What one root did to one place, by one write or by several. Its values are decoded when first asked for. */
export class Change {
  readonly first: WriteRow
  readonly last: WriteRow
  readonly root: RootRow
  /** The request that last woke its code. */
  readonly reply: SentRequest | undefined
  readonly basis: Basis | null
  private decoded: { values: WrittenValues[]; effect: Effect } | undefined

  constructor(
    private readonly data: RecordingData,
    readonly writes: readonly WriteRow[],
  ) {
    this.first = writes[0]
    this.last = writes[writes.length - 1]
    this.root = this.first.root as RootRow
    this.reply = replyOf(data, this.last)
    // Filling a list that one has just emptied builds on nothing of anybody else's.
    this.basis = (writes.find(({ basis }) => basis !== 'current') ?? this.first).basis
  }

  get before(): unknown {
    return this.decode().values[0].before
  }

  get after(): unknown {
    return this.decode().values[this.writes.length - 1].after
  }

  get effect(): Effect {
    return this.decode().effect
  }

  /** How much of the new value is its reply's. Null where that was not seen. */
  get share(): WriteRow['fromReply'] {
    const shares = this.writes.map((write) => holderWriteOf(this.data, write).fromReply)
    const share = (['whole', 'part', null] as const).find((one) => shares.includes(one))
    // A number that merely contains one of the reply's does so by chance.
    return share === undefined || (share === 'part' && typeof this.after === 'number') ? 'none' : share
  }

  get isFromReply(): boolean {
    return this.share === 'whole' || this.share === 'part'
  }

  /** It is the reply itself that now stands in the place. */
  get isWholeReply(): boolean {
    return this.share === 'whole' && this.basis !== 'current' && !this.isText
  }

  get isText(): boolean {
    return isText(this.last)
  }

  /** It is known only by the texts that went from an element and the texts that came. */
  get isOnScreen(): boolean {
    return this.isText && this.last.is('drawn')
  }

  /** It holds many things, so that a write may change some of them and keep the rest. */
  get hasParts(): boolean {
    return (
      this.isText || [this.before, this.after].some((value) => isObject(value) && !(value instanceof Date))
    )
  }

  get isUnchanged(): boolean {
    return this.writes.every((write) => write.is('unchanged'))
  }

  /** It changed nothing, and shows no value that it meant the place to have, as a redraw or a filter does not. */
  get isBlind(): boolean {
    const isRedrawn =
      !this.basis && (this.isText || this.last.is('look') || (this.hasParts && !this.isEmptied))
    const isIndirect = isRedrawn || this.basis === 'current' || this.last.is('presumed')
    return this.isUnchanged && isIndirect && !this.isFromReply
  }

  get isEmptied(): boolean {
    return this.basis !== 'current' && !this.last.is('partial') && factsOf(this.last, this.after).length === 0
  }

  /** The place was empty, or 0, so that building on it would have given the same value as replacing it. */
  get startsFromNothing(): boolean {
    const wasEmpty = this.before === 0 || factsOf(this.first, this.before).length === 0
    return wasEmpty && !this.isText && this.effect.gained.length > 0
  }

  /** It put what it had read into an empty element, which looks the same whether it replaces or appends. */
  get fillsEmptyElement(): boolean {
    const wasEmpty = this.isOnScreen
      ? !this.first.is('partial') && this.effect.lost.length === 0
      : this.before === ''
    return this.isText && wasEmpty && this.followsRead && this.isFromReply
  }

  /** Most of what was there is gone. */
  get dropsMost(): boolean {
    const lost = this.effect.onlyAdds ? 0 : this.effect.lost.length
    return lost > 0 && !this.first.is('partial') && 2 * lost >= new Set(factsOf(this.first, this.before)).size
  }

  /** By how much it moved a number, or the one number in a text. */
  get step(): number | undefined {
    const [lost, gained] = [this.effect.lost, this.effect.gained].map((facts) =>
      facts.flatMap((fact) => /^\s(-?[\d.]+);$/.exec(fact)?.[1] ?? []),
    )
    const isCount = lost.length === 1 && gained.length === 1 && this.effect.gained.length <= 2
    return isCount ? Number(gained[0]) - Number(lost[0]) : undefined
  }

  /** It moved a number by one, as a count of things that happen does. */
  get isTally(): boolean {
    return Math.abs(this.step ?? 0) === 1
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

  /** What its code changed on screen from then on. */
  get shown(): WriteRow[] {
    return this.root.shown.filter((write) => isSameTurn(write, this.last) && write.time >= this.last.time)
  }

  private decode(): { values: WrittenValues[]; effect: Effect } {
    if (this.decoded) return this.decoded
    const values = this.writes.map((write) => recordedValues(this.data.table, write))
    const effect = new Effect()
    this.writes.forEach((write, index) => effect.add(write, values[index]))
    return (this.decoded = { values, effect })
  }
}
