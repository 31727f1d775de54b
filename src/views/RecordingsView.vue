<script setup lang="ts">
import { computed, ref, shallowRef } from 'vue'
import AppButton from '../components/kit/AppButton.vue'
import AppDialog from '../components/kit/AppDialog.vue'
import AppNotice from '../components/kit/AppNotice.vue'
import DataTable from '../components/kit/DataTable.vue'
import EmptyState from '../components/kit/EmptyState.vue'
import PanelCard from '../components/kit/PanelCard.vue'
import { figureColumn } from '../components/kit/table'
import type { Column } from '../components/kit/types'
import type { RecordingInfo } from '../logging/client/types'
import { failureText } from '../stores/failure-text'
import { useLoggerStore } from '../stores/logger'
import { useOpenRecordingStore } from '../stores/open-recording'
import { useRecordingsStore } from '../stores/recordings'
import { formatBytes, formatCount, formatDateTime } from '../ui/format'
import { t } from '../ui/i18n'
import { isUnnamed } from '../ui/page-settings'
import RecordingName from './recordings/RecordingName.vue'
import SpaceUsed from './recordings/SpaceUsed.vue'

const FIGURES = [
  ['createdAt', formatDateTime],
  ['events', formatCount],
  ['bytes', formatBytes],
] as const

const logger = useLoggerStore()
const opened = useOpenRecordingStore()
const store = useRecordingsStore()

const rows = computed(() =>
  // Under the dev server this tab records nothing itself.
  store.all
    .filter(({ own, events }) => !(opened.watching && own && events === 0 && store.all.length > 1))
    .map((row) => (isUnnamed(row) ? { ...row, name: t('shell.picker.untitled') } : row)),
)

const columns = computed<Column<RecordingInfo>[]>(() => [
  { key: 'name', label: t('recordings.name'), sortBy: ({ name }) => name },
  ...FIGURES.map(([key, format]) => ({
    ...figureColumn(key, t(`recordings.${key}`), (row: RecordingInfo) => row[key], format),
    optional: true,
  })),
  { key: 'actions', label: t('recordings.actions'), numeric: true },
])

const renaming = shallowRef<RecordingInfo>()
const deleting = shallowRef<RecordingInfo>()
const name = ref('')

function startRenaming(recording: RecordingInfo): void {
  renaming.value = recording
  name.value = recording.name
}

function rename(recording: RecordingInfo): void {
  void store.rename(recording, name.value.trim())
  renaming.value = undefined
}

function remove(recording: RecordingInfo): void {
  void store.remove(recording)
  deleting.value = undefined
}

const isWrittenElsewhere = ({ live, own }: RecordingInfo): boolean => live && !own
</script>

<template>
  <div class="page">
    <AppNotice v-if="store.error" tone="danger">{{ failureText(store.error) }}</AppNotice>
    <AppNotice v-if="store.deleted" :tone="store.deleted.serverCopy === 'later' ? 'warning' : 'info'">
      {{ t(`recordings.deleted.${store.deleted.serverCopy}`, store.deleted) }}
    </AppNotice>
    <SpaceUsed v-if="store.usage" v-bind="store.usage" :recordings="store.all" />

    <PanelCard :title="t('recordings.title')" :hint="t('recordings.hint')" flush>
      <template #actions>
        <AppButton
          icon="plus"
          :disabled="!store.canCreate"
          :title="
            opened.watching
              ? t(store.canCreate ? 'recordings.createForApp' : 'recordings.needsApp')
              : undefined
          "
          @click="store.create()"
          >{{ t('recordings.create') }}</AppButton
        >
      </template>
      <DataTable
        v-if="store.all.length > 0"
        :label="t('recordings.title')"
        :columns="columns"
        :rows="rows"
        :row-key="({ id }) => id"
        :is-selected="({ id }) => id === logger.recordingId"
        @open="opened.pick"
      >
        <template #name="{ row }">
          <RecordingName :recording="row" :is-open="row.id === logger.recordingId" />
        </template>
        <template #actions="{ row }">
          <div class="actions">
            <AppButton
              v-if="!row.format && !row.device"
              :variant="row.pinned ? 'default' : 'ghost'"
              icon="pin"
              :label="t(row.pinned ? 'recordings.unpin' : 'recordings.pin', { name: row.name })"
              @click="store.togglePin(row)"
            />
            <AppButton
              v-if="!row.device"
              variant="ghost"
              icon="edit"
              :label="t('recordings.renameOne', { name: row.name })"
              @click="startRenaming(row)"
            />
            <AppButton
              variant="ghost"
              icon="trash"
              :disabled="isWrittenElsewhere(row)"
              :label="
                t(isWrittenElsewhere(row) ? 'recordings.inUse' : 'recordings.deleteOne', { name: row.name })
              "
              @click="deleting = row"
            />
          </div>
        </template>
      </DataTable>
      <EmptyState v-else :title="t(store.error ? 'common.failed' : 'common.loading')" />
    </PanelCard>

    <AppDialog
      v-if="renaming"
      open
      :title="t('recordings.rename')"
      @update:open="renaming = undefined"
      @submit="renaming && rename(renaming)"
    >
      <label class="field">
        <span>{{ t('recordings.name') }}</span>
        <input v-model="name" class="input" maxlength="200" />
      </label>
      <template #actions>
        <AppButton @click="renaming = undefined">{{ t('common.cancel') }}</AppButton>
        <AppButton variant="primary" type="submit" :disabled="!name.trim()">
          {{ t('recordings.rename') }}
        </AppButton>
      </template>
    </AppDialog>

    <AppDialog v-if="deleting" open :title="t('recordings.confirm')" @update:open="deleting = undefined">
      <p>
        {{ t('recordings.consequence', { name: deleting.name, count: formatCount(deleting.events) }) }}
        {{ deleting.own ? t('recordings.goesOn') : deleting.device ? t('recordings.onDevice') : '' }}
      </p>
      <template #actions>
        <AppButton @click="deleting = undefined">{{ t('common.cancel') }}</AppButton>
        <AppButton variant="danger" @click="remove(deleting)">{{ t('recordings.delete') }}</AppButton>
      </template>
    </AppDialog>
  </div>
</template>

<style scoped>
.actions {
  display: flex;
  justify-content: flex-end;
  gap: var(--space-1);
}
</style>
