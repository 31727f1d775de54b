/**
 * Shows an element of ours over the whole page, and again over each dialog, popover or full-screen element that
 * opens later, since no z-index reaches above those. Returns the undo.
 */
export function keepOnTop(element: HTMLElement): () => void {
  function raise(): void {
    if (!element.isConnected) return
    element.togglePopover?.(false)
    element.togglePopover?.(true)
  }
  const onToggle = (event: ToggleEvent): unknown => event.newState === 'open' && raise()
  const stopped = new AbortController()
  const options = { capture: true, signal: stopped.signal }
  element.popover = 'manual'
  raise()
  addEventListener('toggle', onToggle, options)
  addEventListener('fullscreenchange', raise, options)
  // A dialog inside a shadow root keeps its toggle event there, but it does move the focus.
  addEventListener(
    'focusin',
    (event) => event.composedPath().some((node) => node instanceof HTMLDialogElement) && raise(),
    options,
  )
  return () => stopped.abort()
}
