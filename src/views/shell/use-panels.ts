import { computed, type ComputedRef } from 'vue'
import { useRoute } from 'vue-router'
import type { Traits } from '../../analysis/overview/traits'
import { useTraitsStore } from '../../stores/traits'
import { useSteady } from '../../ui/steady'

interface Panel {
  name: string
  needs?: keyof Traits
}

/** The groups answer, in turn: what is wrong, what happened, where the time and the updates went, and anything else. */
const GROUPS: Panel[][] = [
  [{ name: 'overview' }, { name: 'findings' }],
  [{ name: 'stories', needs: 'roots' }, { name: 'state', needs: 'places' }, { name: 'timeline' }],
  [
    { name: 'network', needs: 'requests' },
    { name: 'performance', needs: 'instructions' },
    { name: 'conflicts', needs: 'conflicts' },
    { name: 'rollbacks', needs: 'optimistic' },
  ],
  [{ name: 'query' }],
]
export const TOOLS = ['what-if', 'compare', 'recordings']

/** The tabs in their groups, and the panels that have stepped back. The open panel is always a tab. */
export function usePanels(held = (): boolean => false): {
  tabs: ComputedRef<string[][]>
  quiet: ComputedRef<string[]>
} {
  const route = useRoute()
  const store = useTraitsStore()
  const traits = useSteady(() => store.all, held)
  const speaks = ({ name, needs }: Panel): boolean =>
    !needs || name === route.name || Boolean(traits.value?.[needs])
  const names = (panels: Panel[]): string[] => panels.map(({ name }) => name)
  return {
    tabs: computed(() =>
      GROUPS.map((group, index) => [
        ...names(group.filter(speaks)),
        ...(index === GROUPS.length - 1 ? TOOLS.filter((name) => name === route.name) : []),
      ]).filter((group) => group.length > 0),
    ),
    quiet: computed(() => names(GROUPS.flat().filter((panel) => !speaks(panel)))),
  }
}
