<script setup lang="ts">
import { computed } from 'vue'
import type { RequestFilter, RequestKind } from '../../analysis/network/request-list'
import { formatDuration, nameOf } from '../../ui/format'
import { t } from '../../ui/i18n'
import { REQUEST_KINDS } from '../../ui/request-kinds'
import AppSelect from '../kit/AppSelect.vue'
import FilterChip from '../kit/FilterChip.vue'
import SegmentedControl from '../kit/SegmentedControl.vue'
import { originName } from './requests'

const { filter } = defineProps<{ filter: RequestFilter }>()
const emit = defineEmits<{ change: [filter: RequestFilter] }>()
const change = (changes: RequestFilter): void => emit('change', { ...filter, ...changes })

const kinds = computed((): { value: RequestKind | ''; label: string }[] => [
  { value: '', label: t('network.allRequests') },
  ...REQUEST_KINDS.map((value) => ({ value, label: t(`network.kind.${value}`) })),
])
const orders = computed(() => [
  { value: 'newest' as const, label: t('common.newest') },
  { value: 'slowest' as const, label: t('network.slowestFirst') },
])
const bound = computed(() => {
  const { phase, atLeast, atMost } = filter
  const limits = [
    atLeast && `≥ ${formatDuration(atLeast)}`,
    atMost !== undefined && `≤ ${formatDuration(atMost)}`,
  ].filter(Boolean)
  if (phase !== undefined) return [nameOf('phase', phase), ...limits].join(' ')
  return limits.join(' ') || (atLeast === 0 && t('network.measured'))
})
</script>

<template>
  <FilterChip v-if="filter.origin" :text="originName(filter.origin)" @click="change({ origin: undefined })" />
  <FilterChip
    v-if="bound"
    :text="bound"
    @click="change({ phase: undefined, atLeast: undefined, atMost: undefined })"
  />
  <AppSelect
    :model-value="filter.kind ?? ''"
    :label="t('network.requests')"
    :options="kinds"
    @update:model-value="change({ kind: $event || undefined })"
  />
  <SegmentedControl
    :model-value="filter.order ?? 'newest'"
    :label="t('common.order')"
    :options="orders"
    @update:model-value="change({ order: $event })"
  />
</template>
