import { computed } from 'vue'
import type { ShownGroup } from '../analysis/story/shown-findings'
import { useFindingsReport } from './findings-report'
import { useLoggerStore } from './logger'
import { definePanelStore } from './panel-store'
import { useUrlStore } from './url'

export const useFindingsStore = definePanelStore('findings', () => {
  const url = useUrlStore()
  const report = useFindingsReport()
  const logger = useLoggerStore()
  const scope = computed(() => `${logger.recordingId} ${JSON.stringify(report.value.answered?.range)}`)

  /** As a live recording grows, the groups of a kind keep their order, and new ones go last. */
  const ranked = computed<{ scope: string; groups: ShownGroup[] }>((previous) => {
    const known = previous?.scope === scope.value ? previous.groups.map(({ key }) => key) : []
    const place = ({ key }: ShownGroup): number => (known.includes(key) ? known.indexOf(key) : known.length)
    const { groups = [] } = report.value.data ?? {}
    const run = ({ severity, outdated, kind }: ShownGroup): number =>
      groups.findIndex(
        (other) => other.severity === severity && other.outdated === outdated && other.kind === kind,
      )
    return { scope: scope.value, groups: groups.toSorted((a, b) => run(a) - run(b) || place(a) - place(b)) }
  })

  return {
    report,
    scope,
    groups: computed(() => ranked.value.groups),
    chosen: computed(() => ({ group: url.read('finding'), example: url.read('example') })),
    choose: (group: string, example: string) => url.write({ finding: group, example }, 'replace'),
  }
})
