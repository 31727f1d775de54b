import { keepOnTop } from '../../../capture/top-layer'
import type { ProvokeSettings } from '../../../model/app-events'

/** It stands above the dock. */
const STYLE =
  'all:initial;position:fixed;left:12px;bottom:52px;max-width:calc(100vw - 44px);padding:4px 10px;border-radius:999px;background:#92400e;color:#fff;font:600 12px/18px system-ui,sans-serif;white-space:nowrap;overflow:hidden;text-overflow:ellipsis;pointer-events:none'

/** Says on the page that it is being provoked. It takes no focus and no clicks. Returns the undo. */
export function showBadge({ mode, match }: ProvokeSettings): () => void {
  const host = document.createElement('frontcpu-provoking')
  const badge = document.createElement('span')
  const words = navigator.language.startsWith('zh') ? 'FrontCPU 正在诱发故障：' : 'FrontCPU is provoking: '
  badge.textContent = `${words}${mode}${match ? ` · ${match}` : ''}`
  // The style is set through the object model, which a Content Security Policy allows.
  badge.style.cssText = STYLE
  host.style.cssText = 'position:fixed'
  host.attachShadow({ mode: 'open' }).append(badge)
  // The badge goes outside the body, which a framework may own.
  document.documentElement.append(host)
  const stop = keepOnTop(badge)
  return () => (stop(), host.remove())
}
