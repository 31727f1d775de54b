<script setup lang="ts">
import { computed } from 'vue'
import type { NetworkSummary } from '../../analysis/network/network-summary'
import type { RequestFilter } from '../../analysis/network/request-list'
import type { Distribution } from '../../model/statistics'
import { formatCount, formatDuration } from '../../ui/format'
import { t } from '../../ui/i18n'
import ColorLegend from '../kit/ColorLegend.vue'
import DataTable from '../kit/DataTable.vue'
import LinkButton from '../kit/LinkButton.vue'
import type { Column } from '../kit/types'

/** With no phase, the whole request. */
type PhaseFigures = { phase?: string; time: Distribution | null }
const FIGURES = ['p50', 'p95', 'p99', 'max'] as const

const { summary, phases } = defineProps<{ summary: NetworkSummary; phases: readonly string[] }>()
const emit = defineEmits<{ pick: [filter: RequestFilter] }>()

const rows = computed<PhaseFigures[]>(() => [
  ...(summary.attempts > 0 ? summary.phases.filter(({ phase }) => phases.includes(phase)) : []),
  { time: summary.duration },
])
const columns = computed<Column<PhaseFigures>[]>(() => [
  { key: 'phase', label: t('network.phase') },
  { key: 'count', label: t('network.requests'), numeric: true },
  ...FIGURES.map((key) => ({
    key,
    label: key === 'max' ? t('common.longest') : key,
    numeric: true,
    optional: key === 'max' || key === 'p95',
  })),
])
const pick = ({ phase }: PhaseFigures, atLeast: number): void =>
  emit('pick', { phase, atLeast, order: 'slowest' })
</script>

<template>
  <DataTable
    :label="t('network.byPhase')"
    :columns="columns"
    :rows="rows"
    :row-key="({ phase }) => phase ?? ''"
    :is-selected="({ phase = '' }) => phase === summary.tail?.phase"
  >
    <template #phase="{ row }">
      <ColorLegend v-if="row.phase" class="name" kind="phase" :only="[row.phase]" />
      <strong v-else>{{ t('network.wholeRequest') }}</strong>
    </template>
    <template #count="{ row }">
      <LinkButton v-if="row.time" plain @click="pick(row, 0)">{{ formatCount(row.time.count) }}</LinkButton>
      <span v-else class="muted small">{{ t('network.notSeen') }}</span>
    </template>
    <template v-for="figure in FIGURES" :key="figure" #[figure]="{ row }">
      <LinkButton v-if="row.time" plain @click="pick(row, row.time[figure])">{{
        formatDuration(row.time[figure])
      }}</LinkButton>
      <span v-else class="muted">–</span>
    </template>
  </DataTable>
</template>

<style scoped>
.name.legend {
  color: inherit;
  font-size: inherit;
}
</style>
