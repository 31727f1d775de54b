<script setup lang="ts">
import { useElementSize } from '@vueuse/core'
import { computed, h, ref, useTemplateRef, type VNode } from 'vue'
import type { RequestTrace } from '../../analysis/network/request-trace'
import type { TimeRange } from '../../recording/scope'
import type { PagedRows } from '../../ui/asked'
import { formatDuration, formatTime } from '../../ui/format'
import { t } from '../../ui/i18n'
import InstructionLink from '../kit/InstructionLink.vue'
import TimeAxis from '../kit/TimeAxis.vue'
import type { Column } from '../kit/types'
import { OVERSCAN } from '../kit/use-virtual-rows'
import VirtualTable from '../kit/VirtualTable.vue'
import RequestBar from './RequestBar.vue'
import RequestOutcome from './RequestOutcome.vue'
import { extentOf, formatLength, requestLabel } from './requests'

const NARROW_PX = 480
const NOTABLE_MS = 20

/** The waterfall's axis fits the rows on screen. `aligned` starts them all at its left edge, to compare lengths. */
const { source, aligned } = defineProps<{
  source: PagedRows<RequestTrace>
  aligned: boolean
}>()

const onScreen = ref({ first: 0, last: 0 })
const watched: PagedRows<RequestTrace> = Object.assign(Object.create(source) as typeof source, {
  show(first: number, last: number): void {
    onScreen.value = {
      first: first > 0 ? first + OVERSCAN : 0,
      last: last < source.total - 1 ? last - OVERSCAN : last,
    }
    source.show(first, last)
  },
})

const axis = computed<TimeRange>(() => {
  const { first, last } = onScreen.value
  const rows = Array.from(
    { length: last - first + 1 },
    (_, index) => source.rowAt(first + index) ?? [],
  ).flat()
  if (rows.length === 0) return { start: 0, end: 0 }
  if (!aligned) return extentOf(rows)
  return {
    start: 0,
    end: Math.max(...rows.map((row) => extentOf([row])).map(({ start, end }) => end - start)),
  }
})
function axisOf(row: RequestTrace): TimeRange {
  if (!aligned) return axis.value
  const { start } = extentOf([row])
  return { start, end: start + axis.value.end }
}

const delaysOf = (row: RequestTrace): string[] =>
  (['provoked', 'mainThread'] as const)
    .filter((cause) => row[cause] >= NOTABLE_MS)
    .map((cause) => t(`network.delay.${cause}`, { time: formatDuration(row[cause]) }))

const { width } = useElementSize(useTemplateRef<HTMLElement>('table'))
const head = (): VNode => h(TimeAxis, { length: axis.value.end - axis.value.start })
const columns = computed<Column<RequestTrace>[]>(() => [
  {
    key: 'start',
    label: t('common.started'),
    width: 108,
    optional: true,
    text: ({ start }) => formatTime(start, 'ms'),
  },
  { key: 'request', label: t('network.request') },
  { key: 'outcome', label: t('common.statusLabel'), width: 116, optional: true },
  {
    key: 'duration',
    label: t('common.duration'),
    width: 88,
    numeric: true,
    text: (row) => formatLength(row, row.provoked + row.mainThread),
  },
  { key: 'waterfall', label: t('network.waterfall'), head, grow: width.value < NARROW_PX ? 0.5 : 1 },
])
</script>

<template>
  <VirtualTable
    ref="table"
    :label="t('network.waterfall')"
    :columns="columns"
    :source="watched"
    :instruction-of="(row) => row.instructionId"
  >
    <template #request="{ row }">
      <InstructionLink :id="row.instructionId" class="mono" :title="row.url ?? row.instructionType">{{
        requestLabel(row)
      }}</InstructionLink>
      <span v-for="note in delaysOf(row)" :key="note" class="muted small delay">{{ note }}</span>
    </template>
    <template #outcome="{ row }">
      <RequestOutcome :outcome="row.outcome" :status="row.status" :title="row.error" />
      <span
        v-if="row.attemptCount > 1"
        class="muted small"
        :title="t('network.attempts', { count: row.attemptCount })"
      >
        ×{{ row.attemptCount }}</span
      >
    </template>
    <template #waterfall="{ row }"><RequestBar :request="row" :axis="axisOf(row)" /></template>
  </VirtualTable>
</template>

<style scoped>
.delay {
  margin-left: var(--space-2);
}
</style>
