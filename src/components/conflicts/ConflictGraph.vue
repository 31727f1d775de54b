<script setup lang="ts">
import { useElementSize } from '@vueuse/core'
import type { EChartsOption } from 'echarts'
import { SankeyChart } from 'echarts/charts'
import { use } from 'echarts/core'
import { computed, useTemplateRef } from 'vue'
import type { ConflictFlow } from '../../analysis/conflicts/conflict-summary'
import type { WaitFilter } from '../../analysis/conflicts/conflict-waits'
import { formatCount, formatDuration } from '../../ui/format'
import { t } from '../../ui/i18n'
import { useSteadyUnderPointer } from '../../ui/steady'
import { usePalette } from '../../ui/theme'
import BaseChart from '../kit/BaseChart.vue'
import { COLUMNS, graphOf } from './graph-model'

use([SankeyChart])

const LABELS = {
  waiter: { position: 'left' },
  resource: { position: 'top', distance: 2, fontWeight: 600 },
  blocker: { position: 'right' },
} as const

const props = defineProps<{ flows: readonly ConflictFlow[] }>()
const emit = defineEmits<{ pick: [filter: WaitFilter] }>()
const palette = usePalette()
const { width } = useElementSize(useTemplateRef('root'), { width: 720, height: 0 })
const graph = useSteadyUnderPointer(() => graphOf(props.flows))

const option = computed<EChartsOption>(() => {
  const { token, stage } = palette.value
  const { nodes, links } = graph.value
  const colors = { waiter: stage('SCH'), resource: token('text-muted'), blocker: stage('EX') }
  const margin = Math.min(136, width.value * 0.27)
  return {
    series: {
      type: 'sankey',
      ...{ left: margin, right: margin, top: 22, bottom: 6, nodeWidth: 8, nodeGap: 20 },
      // Nodes stay in the order given, so new conflicts change their size and never their place in it.
      layoutIterations: 0,
      draggable: false,
      emphasis: { focus: 'adjacency' },
      blur: { label: { opacity: 0.3 }, itemStyle: { opacity: 0.3 } },
      label: {
        color: token('text'),
        textBorderColor: token('surface'),
        textBorderWidth: 3,
        fontSize: 12,
        width: margin - 8,
        overflow: 'truncate',
        formatter: ({ dataIndex }) => nodes[dataIndex]?.label ?? '',
      },
      data: nodes.map(({ id, column }) => ({
        name: id,
        depth: COLUMNS.indexOf(column),
        itemStyle: { color: colors[column], borderRadius: 2 },
        label: LABELS[column],
      })),
      links: links.map(({ source, target, flow }) => ({
        source,
        target,
        value: flow.count,
        lineStyle: { color: colors[flow.side], opacity: 0.3 },
      })),
    },
  }
})

const nodes = computed(() =>
  graph.value.nodes.map(({ label, column, count, filter }) => ({
    title: label,
    rows: [{ label: t(`conflicts.countOf.${column}`), value: formatCount(count) }],
    open: () => emit('pick', filter),
  })),
)
const links = computed(() =>
  graph.value.links.map(({ label, flow, filter }) => ({
    title: label,
    rows: [
      { label: t('conflicts.conflicts'), value: formatCount(flow.count) },
      { label: t('conflicts.averageWait'), value: formatDuration(flow.average) },
      { label: t('common.longest'), value: formatDuration(flow.longest) },
    ],
    open: () => emit('pick', filter),
  })),
)
</script>

<template>
  <div ref="root">
    <div class="columns muted small" aria-hidden="true">
      <span v-for="column in COLUMNS" :key="column">{{ t(`conflicts.column.${column}`) }}</span>
    </div>
    <BaseChart
      :label="t('conflicts.graph')"
      :option="option"
      :heading="t('conflicts.graph')"
      :points="links"
      :nodes="nodes"
      :height="290"
    >
      <span class="muted small">{{ t('conflicts.graphHint') }}</span>
    </BaseChart>
  </div>
</template>

<style scoped>
.columns {
  display: grid;
  grid-template-columns: min(131px, 27% - 5px) 1fr min(131px, 27% - 5px);
  font-weight: 500;
  text-align: center;
}
.columns > :first-child {
  text-align: right;
}
.columns > :last-child {
  text-align: left;
}
</style>
