import { ZoneContextManager } from '@opentelemetry/context-zone'
import { OTLPTraceExporter } from '@opentelemetry/exporter-trace-otlp-http'
import { registerInstrumentations } from '@opentelemetry/instrumentation'
import { FetchInstrumentation } from '@opentelemetry/instrumentation-fetch'
import { UserInteractionInstrumentation } from '@opentelemetry/instrumentation-user-interaction'
import { BatchSpanProcessor, WebTracerProvider } from '@opentelemetry/sdk-trace-web'

const exporter = new OTLPTraceExporter({ url: `${location.origin}/api/traces` })
const provider = new WebTracerProvider({ spanProcessors: [new BatchSpanProcessor(exporter)] })
provider.register({ contextManager: new ZoneContextManager() })
registerInstrumentations({
  instrumentations: [
    new FetchInstrumentation({ ignoreUrls: [/traces$/] }),
    new UserInteractionInstrumentation(),
  ],
})
const tracer = provider.getTracer('bench')

export const around = (name, call) =>
  tracer.startActiveSpan(name, async (span) => {
    await call()
    span.end()
  })
export const flush = () => provider.forceFlush()
