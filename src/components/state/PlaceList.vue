<script setup lang="ts">
import { computed } from 'vue'
import { RouterLink, useRoute } from 'vue-router'
import type { PlaceSummary } from '../../analysis/state/places'
import type { PagedRows } from '../../ui/asked'
import { formatTime } from '../../ui/format'
import { counted, t } from '../../ui/i18n'
import LinkButton from '../kit/LinkButton.vue'
import type { Column } from '../kit/types'
import VirtualTable from '../kit/VirtualTable.vue'

defineProps<{ source: PagedRows<PlaceSummary>; selected?: string }>()
const emit = defineEmits<{ open: [id: string]; search: [text: string] }>()
const route = useRoute()

const columns = computed<Column<PlaceSummary>[]>(() => [
  { key: 'place', label: t('story.state.place') },
  { key: 'written', label: t('story.state.written'), numeric: true, width: 84 },
])
</script>

<template>
  <VirtualTable
    :label="t('story.state.label')"
    :columns="columns"
    :source="source"
    :row-height="48"
    :is-selected="({ id }) => id === selected"
    @open="emit('open', $event.id)"
  >
    <template #place="{ row }">
      <RouterLink class="mono truncate" :to="{ query: { ...route.query, place: row.id, write: undefined } }"
        ><span v-if="row.component" class="component muted">{{ row.component }} › </span
        >{{ row.name }}</RouterLink
      >
      <div class="inline value">
        <span class="muted mono truncate">{{ row.latest.after }}</span>
        <LinkButton
          v-if="row.others > 0"
          class="others"
          :title="t('story.state.instancesHint')"
          @click="emit('search', `${row.component ?? ''} ${row.name}`.trim())"
          >{{ counted('story.state.instances', row.others) }}</LinkButton
        >
      </div>
    </template>
    <template #written="{ row }">
      <div>{{ counted('findings.times', row.writes) }}</div>
      <div class="muted small">{{ formatTime(row.latest.time) }}</div>
    </template>
  </VirtualTable>
</template>

<style scoped>
a {
  display: block;
  color: inherit;
  font-weight: 600;
  line-height: 24px;
  margin-bottom: -3px;
}
.component {
  font-weight: 400;
}
.others {
  flex: none;
}

.value,
.value .mono {
  font-size: var(--text-xs);
}
</style>
