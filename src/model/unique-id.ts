/** `crypto.randomUUID` is missing on plain http, where this still works. */
export function uniqueId(): string {
  const words = crypto.getRandomValues(new Uint32Array(2))
  return Array.from(words, (word) => word.toString(36).padStart(7, '0')).join('')
}

export function newIdPrefix(): string {
  return `${Math.random().toString(36).slice(2, 10)}-`
}
