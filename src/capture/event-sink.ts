import { ambient } from './ambient'
import { ambientOfPipelines } from './pipeline/ambient'
import { pipelineSink } from './pipeline/observer'
import type { EventSink } from './sink'

export { ambientSink } from './ambient'
export type { EventSink } from './sink'

/** Makes a sink the page's recorder, for sources and pipelines alike. */
export function setAmbientSink(sink: EventSink | undefined): void {
  ambient().sink = sink
  ambientOfPipelines().sink = sink && pipelineSink(sink)
}
