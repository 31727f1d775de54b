import type { SkippedCounts, SourceStatus } from '../../recording/app-rows'
import type { RecordingData } from '../../recording/recording-data'

const MAX_SOURCES = 20

export interface Coverage {
  unhooked: Pick<SourceStatus, 'source' | 'version' | 'reason'>[]
  skipped: (SkippedCounts & { source: string })[]
}

export function coverageOf({ app }: RecordingData): Coverage {
  return {
    unhooked: [...app.sources.values()]
      .filter(({ hooked }) => !hooked)
      .slice(0, MAX_SOURCES)
      .map(({ source, version, reason }) => ({ source, version, reason })),
    skipped: [...app.skipped].slice(0, MAX_SOURCES).map(([source, counts]) => ({ source, ...counts })),
  }
}
