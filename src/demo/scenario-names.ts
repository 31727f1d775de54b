// Apart from the scenarios themselves, so that a screen can list them without loading the pipeline.
export const SCENARIO_NAMES = [
  'steady',
  'hot-resource',
  'flaky-network',
  'rollback-storm',
  'stale-connection',
  'race',
  'burst',
  'healthy',
] as const
export type ScenarioName = (typeof SCENARIO_NAMES)[number]
