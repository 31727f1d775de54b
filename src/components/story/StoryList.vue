<script setup lang="ts">
import { computed } from 'vue'
import { RouterLink, useRoute } from 'vue-router'
import type { Blame } from '../../analysis/story/shown-findings'
import type { StorySummary } from '../../analysis/story/story'
import type { PagedRows } from '../../ui/asked'
import { formatDuration, formatTime } from '../../ui/format'
import { t } from '../../ui/i18n'
import { rootName } from '../../phrasing/roots'
import type { Column } from '../kit/types'
import VirtualTable from '../kit/VirtualTable.vue'
import RootIcon from './RootIcon.vue'
import StoryMarks from './StoryMarks.vue'

defineProps<{ source: PagedRows<StorySummary>; blamed?: ReadonlyMap<string, Blame>; selected?: string }>()
const emit = defineEmits<{ open: [id: string] }>()
const route = useRoute()

const columns = computed<Column<StorySummary>[]>(() => [
  { key: 'cause', label: t('story.list.cause') },
  { key: 'length', label: t('common.duration'), numeric: true, width: 84 },
])
</script>

<template>
  <VirtualTable
    :label="t('story.list.label')"
    :columns="columns"
    :source="source"
    :row-height="48"
    :is-selected="({ root }) => root.id === selected"
    @open="emit('open', $event.root.id)"
  >
    <template #cause="{ row }">
      <div class="inline">
        <RootIcon :kind="row.root.kind" />
        <RouterLink class="truncate" :to="{ query: { ...route.query, root: row.root.id } }">{{
          rootName(row.root)
        }}</RouterLink>
      </div>
      <div class="inline gist">
        <StoryMarks :story="row" :blame="blamed?.get(row.root.id)" />
        <span class="muted small truncate">{{ row.gist }}</span>
      </div>
    </template>
    <template #length="{ row }">
      <div>{{ formatDuration(row.end - row.start) }}</div>
      <div class="muted small">{{ formatTime(row.start) }}</div>
    </template>
  </VirtualTable>
</template>

<style scoped>
a {
  color: inherit;
  font-weight: 500;
  line-height: 24px;
}
.gist {
  min-height: 20px;
  margin-top: -2px;
  padding-left: 18px;
}
</style>
