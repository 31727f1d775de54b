<script setup lang="ts">
import type { ConflictSummary } from '../../analysis/conflicts/conflict-summary'
import type { WaitFilter } from '../../analysis/conflicts/conflict-waits'
import { t } from '../../ui/i18n'
import TimeHeatmap from '../kit/TimeHeatmap.vue'

defineProps<{ heatmap: ConflictSummary['heatmap'] }>()
const emit = defineEmits<{ pick: [filter: WaitFilter] }>()
</script>

<template>
  <TimeHeatmap
    :label="t('conflicts.heatmap')"
    :heading="t('common.resource')"
    :counted="t('conflicts.conflicts')"
    :buckets="heatmap"
    :rows="heatmap.rows.map(({ resource, counts }) => ({ name: resource, counts }))"
    @pick="(resource, began) => emit('pick', { resource, began })"
  />
</template>
