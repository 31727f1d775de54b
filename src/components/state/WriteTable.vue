<script setup lang="ts">
import { computed } from 'vue'
import type { WriteLine } from '../../analysis/story/refs'
import type { ShownFinding } from '../../analysis/story/shown-findings'
import type { PagedRows } from '../../ui/asked'
import { formatCount, formatTime } from '../../ui/format'
import { counted, t } from '../../ui/i18n'
import BlameBadge from '../findings/BlameBadge.vue'
import { findingOfWrite } from '../findings/present'
import SourceLink from '../instruction/SourceLink.vue'
import InstructionLink from '../kit/InstructionLink.vue'
import LinkButton from '../kit/LinkButton.vue'
import RootLink from '../kit/RootLink.vue'
import type { Column } from '../kit/types'
import VirtualTable from '../kit/VirtualTable.vue'
import WrittenValue from '../story/WrittenValue.vue'

/** A place's history. `selected` is a write's number. */
defineProps<{ source: PagedRows<WriteLine>; findings: readonly ShownFinding[]; selected?: number }>()
const emit = defineEmits<{ open: [number: number] }>()

const columns = computed<Column<WriteLine>[]>(() => [
  { key: 'time', label: t('common.time'), width: 104 },
  { key: 'value', label: t('story.state.value'), grow: 3 },
  { key: 'cause', label: t('story.list.cause'), grow: 2 },
  { key: 'line', label: t('story.state.line'), width: 152, optional: true },
  { key: 'reply', label: t('story.state.reply'), grow: 2, optional: true },
])
</script>

<template>
  <VirtualTable
    :label="t('story.state.history')"
    :columns="columns"
    :source="source"
    :is-selected="({ number }) => number === selected"
    @open="emit('open', $event.number)"
  >
    <template #time="{ row }">
      <LinkButton class="small num" plain @click="emit('open', row.number)">{{
        formatTime(row.time, 'ms')
      }}</LinkButton>
    </template>
    <template #value="{ row }">
      <BlameBadge
        v-if="findingOfWrite(findings, row)"
        class="blame"
        :blame="findingOfWrite(findings, row)!"
      />
      <span
        v-if="row.skippedBefore > 0"
        class="muted small"
        :title="counted('story.state.skipped', row.skippedBefore)"
        >(+{{ formatCount(row.skippedBefore) }})
      </span>
      <WrittenValue :write="row" />
    </template>
    <template #cause="{ row }">
      <RootLink v-if="row.root" :root="row.root" tight />
      <span v-else class="muted small">{{ t('common.unknown') }}</span>
    </template>
    <template #line="{ row }">
      <SourceLink v-if="row.source" :source="row.source" brief />
      <span v-else class="muted small">{{ t('common.unknown') }}</span>
    </template>
    <template #reply="{ row }"
      ><InstructionLink v-if="row.reply" :id="row.reply.id" :type="row.reply.name"
    /></template>
  </VirtualTable>
</template>

<style scoped>
.blame {
  margin-right: 6px;
}
</style>
