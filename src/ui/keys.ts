/** The key or the paste is meant for a field, a menu or a dialog, and is no shortcut. */
export function isTyping({ target }: Event): boolean {
  const fields = 'input, textarea, select, [contenteditable], [role="menu"], [role="dialog"]'
  return target instanceof Element && target.closest(fields) !== null
}

/** The key belongs to an input method. Safari ends the composition first, and tells it only by the key code. */
export const isComposing = (event: KeyboardEvent): boolean => event.isComposing || event.keyCode === 229
