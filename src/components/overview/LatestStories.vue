<script setup lang="ts">
import { computed } from 'vue'
import type { Blame } from '../../analysis/story/shown-findings'
import type { StorySummary } from '../../analysis/story/story'
import { formatDuration } from '../../ui/format'
import { t } from '../../ui/i18n'
import DataTable from '../kit/DataTable.vue'
import RootLink from '../kit/RootLink.vue'
import type { Column } from '../kit/types'
import RootIcon from '../story/RootIcon.vue'
import StoryMarks from '../story/StoryMarks.vue'

defineProps<{ rows: StorySummary[]; blamed?: ReadonlyMap<string, Blame> }>()
const emit = defineEmits<{ open: [id: string] }>()

const columns = computed<Column<StorySummary>[]>(() => [
  { key: 'cause', label: t('story.list.cause') },
  { key: 'gist', label: t('story.tree'), optional: true, width: 200 },
  {
    key: 'length',
    label: t('common.duration'),
    numeric: true,
    width: 84,
    text: ({ start, end }) => formatDuration(end - start),
  },
])
</script>

<template>
  <DataTable
    :label="t('overview.stories')"
    :columns="columns"
    :rows="rows"
    :row-key="({ root }) => root.id"
    @open="emit('open', $event.root.id)"
  >
    <template #cause="{ row }">
      <div class="inline">
        <RootIcon :kind="row.root.kind" /><RootLink class="truncate" :root="row.root" tight /><StoryMarks
          :story="row"
          :blame="blamed?.get(row.root.id)"
        />
      </div>
    </template>
    <template #gist="{ row }"
      ><span class="muted small">{{ row.gist }}</span></template
    >
  </DataTable>
</template>
