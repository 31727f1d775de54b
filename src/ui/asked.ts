export interface Asked<Data> {
  /** Kept while a newer answer is on its way; cleared when another recording opens. */
  readonly data: Data | undefined
  /** No answer yet for the current arguments. Live refreshes do not set it. */
  readonly loading: boolean
  readonly error: string | undefined
  readonly cancelled: boolean
  readonly progress: number | undefined
  cancel(): void
  /** Asks again, also after `cancel`. */
  refresh(): void
}

/** A long list, of which only the rows near the screen are in the page. */
export interface PagedRows<Row> {
  readonly total: number
  readonly fresh: number
  /** Changes when this becomes a different list, which then starts from its top. */
  readonly identity: string
  rowAt(index: number): Row | undefined
  show(first: number, last: number): void
  /** While held, live data moves nothing. */
  hold(held: boolean): void
  catchUp(): void
}
