/** A copy that does not keep alive the text of the segment it was cut from. */
export function detached(text: string): string {
  return text.length < 13 ? text : [text[0], text.slice(1)].join('')
}
