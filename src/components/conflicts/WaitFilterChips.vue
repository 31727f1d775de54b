<script setup lang="ts">
import { computed } from 'vue'
import type { WaitFilter } from '../../analysis/conflicts/conflict-waits'
import { shownName } from '../../ui/format'
import { t } from '../../ui/i18n'
import { formatRange } from '../../ui/time-axis'
import FilterChip from '../kit/FilterChip.vue'
import { COLUMNS } from './graph-model'

const { filter } = defineProps<{ filter: WaitFilter }>()
const emit = defineEmits<{ change: [filter: WaitFilter] }>()

const chips = computed(() => [
  ...COLUMNS.flatMap((key) => {
    const value = filter[key]
    if (value === undefined) return []
    const name = typeof value === 'string' ? shownName(value) : t('conflicts.others')
    return { key, text: t(`conflicts.filter.${key}`, { name }) }
  }),
  ...(filter.began ? [{ key: 'began', text: formatRange(filter.began) }] : []),
])
</script>

<template>
  <FilterChip
    v-for="{ key, text } in chips"
    :key="key"
    :text="text"
    @click="emit('change', { ...filter, [key]: undefined })"
  />
</template>
