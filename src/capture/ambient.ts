import type { EventSink } from './event-sink'
import type { PipelineSink } from '../cpu/observer/observer'

// On the global object, so that a recorder and an app with separate copies of this module still meet.
const SINK = /* @__PURE__ */ Symbol.for('frontcpu.sink')
// An observer reads a pipeline's insides. Raise the number when they change, to keep unlike copies apart.
const PIPELINE_SINK = /* @__PURE__ */ Symbol.for('frontcpu.pipeline-sink.1')
const host = globalThis as { [SINK]?: EventSink; [PIPELINE_SINK]?: PipelineSink }

/** Where sources without a sink of their own record: the page's recorder, once one has started. */
export function ambientSink(): EventSink | undefined {
  return host[SINK]
}

export function ambientPipelineSink(): PipelineSink | undefined {
  return host[PIPELINE_SINK]
}

export function setAmbient(sink: EventSink | undefined, forPipelines: PipelineSink | undefined): void {
  host[SINK] = sink
  host[PIPELINE_SINK] = forPipelines
}
