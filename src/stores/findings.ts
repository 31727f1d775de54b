import { computed } from 'vue'
import type { FindingGroup } from '../logging/analysis/findings/report'
import { definePanelStore } from './panel-store'
import { useQuestion } from './question'
import { useUrlStore } from './url'

export const useFindingsStore = definePanelStore('findings', () => {
  const url = useUrlStore()
  const report = useQuestion('findings', () => url.scope, { every: 1000 })
  const scope = computed(() => JSON.stringify(report.answered))

  /** As a live recording grows, the groups of a kind keep their order, and new ones go last. */
  const ranked = computed<{ scope: string; groups: FindingGroup[] }>((previous) => {
    const known = previous?.scope === scope.value ? previous.groups.map(({ key }) => key) : []
    const place = ({ key }: FindingGroup): number => (known.includes(key) ? known.indexOf(key) : known.length)
    const { checks = [], groups = [] } = report.data ?? {}
    return {
      scope: scope.value,
      groups: checks.flatMap(({ kind }) =>
        groups.filter((group) => group.kind === kind).sort((a, b) => place(a) - place(b)),
      ),
    }
  })

  return {
    report,
    scope,
    groups: computed(() => ranked.value.groups),
    chosen: computed(() => ({ group: url.read('finding'), example: url.read('example') })),
    choose: (group: string, example: string) => url.write({ finding: group, example }, 'replace'),
  }
})
