const UNSAFE = /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu

/** Recorded text must not move the cursor, recolour the terminal or start a line of its own. */
export function printable(text: string): string {
  return text.replace(UNSAFE, (sign) => `\\u${sign.charCodeAt(0).toString(16).padStart(4, '0')}`)
}

/** For text whose line breaks are ours. JSON stays the same JSON. */
export function printableLines(text: string): string {
  return text.split('\n').map(printable).join('\n')
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`
}
