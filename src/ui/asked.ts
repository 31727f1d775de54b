/** A question that was put to the logger: its latest answer, and how the asking is going. */
export interface Asked<Data> {
  /** Kept while a newer answer is on its way; cleared when another recording opens. */
  readonly data: Data | undefined
  /** No answer yet for the current arguments. Live refreshes do not set it. */
  readonly loading: boolean
  readonly error: string | undefined
  readonly cancelled: boolean
  /** From 0 to 1, where the question reports it. */
  readonly progress: number | undefined
  cancel(): void
  /** Asks again, also after `cancel`. */
  refresh(): void
}

/** A long list, of which only the rows near the screen are in the page. */
export interface PagedRows<Row> {
  readonly total: number
  /** Rows that arrived while the list was held. */
  readonly fresh: number
  /** Changes when this becomes a different list, which then starts from its top. */
  readonly identity: string
  rowAt(index: number): Row | undefined
  /** Tells which rows are on screen. */
  show(first: number, last: number): void
  /** While held, live data moves nothing. */
  hold(held: boolean): void
  /** Takes in the fresh rows. */
  catchUp(): void
}
