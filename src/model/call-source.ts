/** A place in the app's own source. Lines and columns count from 1. */
export interface CallSource {
  file: string
  line: number
  column: number
}
