<script setup lang="ts">
import { computed } from 'vue'
import type { Overview } from '../../analysis/overview/overview'
import { formatCount, formatDuration, formatPercent } from '../../ui/format'
import { t } from '../../ui/i18n'
import { term } from '../../ui/locations'
import { stageColor } from '../../ui/theme'
import BarList from '../kit/BarList.vue'
import EmptyState from '../kit/EmptyState.vue'
import PanelCard from '../kit/PanelCard.vue'
import PanelLink from '../kit/PanelLink.vue'

const props = defineProps<{ overview: Overview; imported: boolean; pipeline: boolean }>()

const cards = computed(() => {
  const { types, resources, rollbacks, missing } = props.overview
  return [
    {
      key: 'types',
      panel: 'performance',
      items: types.map(({ type, count }) => ({
        label: type,
        value: count,
        text: formatCount(count),
        query: term('type', type),
      })),
    },
    {
      key: 'resources',
      panel: 'conflicts',
      hint: resources.length > 0 ? t('overview.resources.hint') : undefined,
      notInFile: props.imported && missing.includes('conflicts'),
      items: resources.map(({ resource, conflicts, averageWait }) => ({
        label: resource,
        value: conflicts,
        text: `${formatCount(conflicts)} × ${formatDuration(averageWait)}`,
        query: `${term('resource', resource)} event:scheduler.conflict_detected`,
        color: stageColor('SCH'),
      })),
    },
    {
      key: 'rollbacks',
      panel: 'rollbacks',
      hint:
        rollbacks.rate === null
          ? undefined
          : t('overview.rollbacks.hint', { rate: formatPercent(rollbacks.rate) }),
      notInFile: props.imported && missing.includes('optimistic'),
      items: rollbacks.types.map(({ type, rate }) => ({
        label: type,
        value: rate,
        text: formatPercent(rate),
        query: `${term('type', type)} rolledback:true`,
        color: 'var(--danger)',
      })),
    },
  ].filter(({ key, items }) => props.pipeline || key === 'types' || items.length > 0)
})
</script>

<template>
  <PanelCard v-for="card in cards" :key="card.key" :title="t(`overview.${card.key}.title`)" :hint="card.hint">
    <template #actions>
      <PanelLink v-if="card.items.length > 0" :panel="card.panel">{{ t('common.viewAll') }}</PanelLink>
    </template>
    <BarList v-if="card.items.length > 0" class="five" :items="card.items" />
    <EmptyState v-else-if="card.notInFile" not-in-file />
    <EmptyState v-else :title="t(`overview.${card.key}.none`)" />
  </PanelCard>
</template>

<style scoped>
.five {
  align-content: start;
  min-height: 140px;
}
</style>
