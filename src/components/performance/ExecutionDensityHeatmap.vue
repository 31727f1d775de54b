<script setup lang="ts">
import type { PerformanceReport } from '../../analysis/performance/performance-report'
import { t } from '../../ui/i18n'
import { term } from '../../ui/locations'
import TimeHeatmap from '../kit/TimeHeatmap.vue'
import { startedInBucket } from './queries'

defineProps<Pick<PerformanceReport, 'buckets' | 'density'>>()
const emit = defineEmits<{ query: [text: string] }>()
</script>

<template>
  <TimeHeatmap
    :label="t('performance.density')"
    :heading="t('common.type')"
    :counted="t('common.count')"
    :buckets="buckets"
    :rows="density.map(({ type, counts }) => ({ name: type, counts }))"
    @pick="(type, during) => emit('query', `${term('type', type)} ${startedInBucket(during)}`)"
  />
</template>
