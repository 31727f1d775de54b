import type { PipelineSink } from './observer'

// An observer reads a pipeline's insides. Raise the number when they change, to keep unlike copies apart.
const PIPELINE_SINK = /* @__PURE__ */ Symbol.for('frontcpu.pipeline-sink.2')
const host = globalThis as { [PIPELINE_SINK]?: PipelineSink }

/** Where pipelines without a sink of their own record. */
export function ambientPipelineSink(): PipelineSink | undefined {
  return host[PIPELINE_SINK]
}

export function setSinkOfPipelines(sink: PipelineSink | undefined): void {
  host[PIPELINE_SINK] = sink
}
