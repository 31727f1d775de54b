import { otlpEnvelope, otlpRootSpans, otlpSpans } from '../export/otlp'
import type { Output } from '../export/output'
import type { Selected } from '../export/selected'

/** A collector takes requests of up to 20 MiB. */
export const OTLP_REQUEST = { bytes: 20_000_000 }
const NOT_ASCII = /\P{ASCII}/u

/**
 * An `ExportTraceServiceRequest` in OTLP/JSON, which can be posted as it is to `/v1/traces`. What is too large
 * for one is several, one to a line, as in OpenTelemetry's own files.
 */
export async function writeOtlp(selected: Selected, output: Output): Promise<void> {
  const { data } = selected
  const [opening, closing] = otlpEnvelope()
  let bytes = 0
  const write = (spans: string[]): void => {
    for (const span of spans) {
      const size = (NOT_ASCII.test(span) ? new TextEncoder().encode(span) : span).length + 1
      if (bytes > 0 && bytes + size > OTLP_REQUEST.bytes) {
        output.write(`${closing}\n${opening}`)
        bytes = 0
      }
      output.write(bytes > 0 ? `,${span}` : span)
      bytes += size
    }
  }
  output.write(opening)
  const roots = new Set(selected.roots())
  await output.each([...roots, ...selected.rows()], (item) => {
    if (!('type' in item)) return write(otlpRootSpans(data, item))
    const root = data.app.root(item.rootId)
    write(otlpSpans(data, item, { root: root && roots.has(root) ? root : undefined }))
  })
  output.write(`${closing}\n`)
}
