<script setup lang="ts">
import { useElementHover } from '@vueuse/core'
import { computed, ref, useTemplateRef } from 'vue'
import { useI18n } from 'vue-i18n'
import type { RankedResource } from '../../analysis/conflicts/conflict-summary'
import { formatCount, formatDuration } from '../../ui/format'
import { useSteady } from '../../ui/steady'
import DataTable from '../kit/DataTable.vue'
import LinkButton from '../kit/LinkButton.vue'
import type { Column, Sort } from '../kit/types'
import { shownName } from './names'

const props = defineProps<{ ranking: readonly RankedResource[]; selected?: string }>()
const emit = defineEmits<{ pick: [resource: string] }>()
const { t } = useI18n()
const sort = ref<Sort>({ key: 'count', descending: true })
const hovered = useElementHover(useTemplateRef('root'))
const rows = useSteady(
  () => props.ranking,
  () => hovered.value,
)

const columns = computed<Column<RankedResource>[]>(() => {
  const figure = (key: 'count' | 'average' | 'longest' | 'total', label: string): Column<RankedResource> => ({
    key,
    label,
    numeric: true,
    optional: key === 'total' || key === 'longest',
    text: (row) => (key === 'count' ? formatCount : formatDuration)(row[key]),
    sortBy: (row) => row[key],
  })
  return [
    { key: 'resource', label: t('common.resource') },
    figure('count', t('conflicts.conflicts')),
    figure('average', t('conflicts.averageWait')),
    figure('longest', t('common.longest')),
    figure('total', t('conflicts.totalWait')),
  ]
})
</script>

<template>
  <div ref="root">
    <DataTable
      v-model:sort="sort"
      class="ranking"
      :label="t('conflicts.ranking')"
      :columns="columns"
      :rows="rows"
      :row-key="(row) => row.resource"
      :selected="selected"
      @open="emit('pick', $event.resource)"
    >
      <template #resource="{ row }">
        <LinkButton :title="row.resource" @click="emit('pick', row.resource)">{{
          shownName(row.resource)
        }}</LinkButton>
      </template>
    </DataTable>
  </div>
</template>

<style scoped>
.ranking {
  max-height: 346px;
}
</style>
