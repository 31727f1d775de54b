import { setSinkOfSources } from './ambient'
import { setSinkOfPipelines } from './pipeline/ambient'
import { pipelineSink } from './pipeline/observer'
import type { EventSink } from './sink'

export { ambientSink } from './ambient'
export type { EventSink } from './sink'

/** Makes a sink the page's recorder, for sources and pipelines alike. */
export function setAmbientSink(sink: EventSink | undefined): void {
  setSinkOfSources(sink)
  setSinkOfPipelines(sink && pipelineSink(sink))
}
