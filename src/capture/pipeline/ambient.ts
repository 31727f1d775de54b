import { pageWide } from '../../model/page-wide'
import type { PipelineSink } from './observer'

/** Where pipelines without a sink of their own record. */
export const ambientOfPipelines = /* @__PURE__ */ pageWide(
  'pipeline-sink',
  (): { sink?: PipelineSink } => ({}),
)
