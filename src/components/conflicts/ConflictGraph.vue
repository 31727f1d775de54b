<script setup lang="ts">
import { useElementHover, useElementSize } from '@vueuse/core'
import type { EChartsOption } from 'echarts'
import { SankeyChart } from 'echarts/charts'
import { use } from 'echarts/core'
import { computed, useTemplateRef } from 'vue'
import { useI18n } from 'vue-i18n'
import type { ConflictFlow } from '../../analysis/conflicts/conflict-summary'
import type { WaitFilter } from '../../analysis/conflicts/conflict-waits'
import { formatCount } from '../../ui/format'
import { useSteady } from '../../ui/steady'
import { usePalette } from '../../ui/theme'
import BaseChart from '../kit/BaseChart.vue'
import type { ChartTable, ChartTooltip } from '../kit/types'
import { COLUMNS, graphOf, type GraphLink, type GraphNode } from './graph-model'
import { totalsRows } from './names'

use([SankeyChart])

const LABELS = {
  waiter: { position: 'left' },
  resource: { position: 'top', distance: 2, fontWeight: 600 },
  blocker: { position: 'right' },
} as const

const props = defineProps<{ flows: readonly ConflictFlow[] }>()
const emit = defineEmits<{ pick: [filter: WaitFilter] }>()
const { t } = useI18n()
const palette = usePalette()
const root = useTemplateRef('root')
const { width } = useElementSize(root, { width: 720, height: 0 })
const hovered = useElementHover(root)
const graph = useSteady(
  () => graphOf(props.flows),
  () => hovered.value,
)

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

type Point = { dataType?: string; dataIndex: number }
const partAt = ({ dataType, dataIndex }: Point): GraphNode | GraphLink =>
  (dataType === 'edge' ? graph.value.links : graph.value.nodes)[dataIndex]

function tooltip(point: Point): ChartTooltip {
  const part = partAt(point)
  if ('flow' in part) return { title: part.label, rows: totalsRows(part.flow) }
  return {
    title: part.label,
    rows: [{ label: t(`conflicts.countOf.${part.column}`), value: formatCount(part.count) }],
  }
}

const table = (): ChartTable => ({
  head: [t('conflicts.graph'), t('conflicts.conflicts'), t('conflicts.averageWait'), t('common.longest')],
  rows: [...graph.value.links]
    .sort((a, b) => b.flow.count - a.flow.count)
    .map(({ label, flow, filter }) => ({
      cells: [label, ...totalsRows(flow).map(({ value }) => value)],
      open: () => emit('pick', filter),
    })),
})
</script>

<template>
  <div ref="root">
    <div class="columns muted small" aria-hidden="true">
      <span v-for="column in COLUMNS" :key="column">{{ t(`conflicts.column.${column}`) }}</span>
    </div>
    <BaseChart
      :label="t('conflicts.graph')"
      :option="option"
      :tooltip="tooltip"
      :table="table"
      :height="290"
      @pick="emit('pick', partAt($event).filter)"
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
