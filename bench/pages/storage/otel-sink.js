import { ROOT_CONTEXT, trace } from '@opentelemetry/api'
import { OTLPTraceExporter } from '@opentelemetry/exporter-trace-otlp-http'
import { BatchSpanProcessor, WebTracerProvider } from '@opentelemetry/sdk-trace-web'

const OPENS_STAGE = {
  'instruction.created': 'IF',
  'instruction.issued': 'SCH',
  'instruction.executing': 'EX',
  'instruction.responded': 'WB',
}
const ENDINGS = new Set(['instruction.committed', 'instruction.failed', 'instruction.cancelled'])

/** Makes a span of each instruction, stage and network phase, and exports them to `url`. Other events it skips. */
export function otelSink(url) {
  const exporter = new OTLPTraceExporter({ url, concurrencyLimit: 1000 })
  const processor = new BatchSpanProcessor(exporter, { maxQueueSize: 1e6 })
  const tracer = new WebTracerProvider({ spanProcessors: [processor] }).getTracer('bench')
  const open = new Map()

  function phase({ context, phases }, { phase, edge, spanId, attempt, requestId, originKey }, at) {
    const key = attempt * 1000 + spanId
    if (edge === 'END') return phases.get(key)?.end(at)
    const span = tracer.startSpan(
      phase,
      { startTime: at, attributes: { requestId, attempt, originKey } },
      context,
    )
    if (edge === 'START') phases.set(key, span)
    else span.end(at)
  }

  return {
    flush: () => processor.forceFlush(),
    record({ eventType, instructionId, instructionType, correlationId, payload }, at) {
      if (eventType === 'instruction.created') {
        const attributes = { instructionId, correlationId, payload: JSON.stringify(payload.payload) }
        const root = tracer.startSpan(instructionType, { startTime: at, attributes })
        open.set(instructionId, { root, context: trace.setSpan(ROOT_CONTEXT, root), phases: new Map() })
      }
      const spans = open.get(instructionId)
      if (!spans) return
      if (eventType === 'network.phase') phase(spans, payload, at)
      else if (eventType in OPENS_STAGE) {
        spans.stage?.end(at)
        spans.stage = tracer.startSpan(OPENS_STAGE[eventType], { startTime: at }, spans.context)
      } else if (ENDINGS.has(eventType)) {
        spans.stage.end(at)
        spans.root.setAttribute('outcome', eventType).end(at)
        open.delete(instructionId)
      }
    },
  }
}
