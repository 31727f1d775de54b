interface VueWrapper {
  __v_raw?: object
  __v_isRef?: boolean
  _rawValue?: unknown
  value?: unknown
}

/** Reading through a Vue proxy is slow, and would subscribe the app's running effect to all that is read. */
export function withoutReactivity(value: VueWrapper): unknown {
  while (typeof value.__v_raw === 'object') value = value.__v_raw
  if (value.__v_isRef !== true) return value
  const inner = '_rawValue' in value ? value._rawValue : value.value
  return typeof inner === 'object' && inner !== null ? withoutReactivity(inner) : inner
}

/** The text that stands for an object whose keys say nothing, or lead to the whole page. */
export function describeOpaque(value: object): string | undefined {
  if (value instanceof URL || value instanceof URLSearchParams || value instanceof RegExp)
    return String(value)
  if (typeof Node === 'function' && value instanceof Node) return `[DOM node ${value.nodeName}]`
  const kind = Object.prototype.toString.call(value).slice(8, -1)
  if (ArrayBuffer.isView(value) || value instanceof ArrayBuffer)
    return `[${kind} of ${value.byteLength} bytes]`
  if (value instanceof Blob) return `[${kind} of ${value.size} bytes]`
  return kind === 'Object' || kind === 'Module' ? undefined : `[${kind}]`
}

export function threwMarker(error: unknown): string {
  return `[Getter threw${error instanceof Error ? `: ${error.message}` : ''}]`
}
