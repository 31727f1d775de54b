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
