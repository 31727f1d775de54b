import { setSinkOfSources } from './ambient'
import { setSinkOfPipelines } from './pipeline/ambient'
import { pipelineSink } from './pipeline/observer'
import type { EventSink } from './sink'

/** Makes a collector of ours the page's recorder, for sources and pipelines alike. */
export function setAmbientRecorder(sink: EventSink | undefined): void {
  setSinkOfSources(sink)
  setSinkOfPipelines(sink && pipelineSink(sink))
}
