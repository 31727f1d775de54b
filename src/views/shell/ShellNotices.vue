<script setup lang="ts">
import { computed, reactive } from 'vue'
import { useI18n } from 'vue-i18n'
import AppButton from '../../components/kit/AppButton.vue'
import AppNotice from '../../components/kit/AppNotice.vue'
import ProgressBar from '../../components/kit/ProgressBar.vue'
import type { Notice } from '../../logging/client/types'
import { useFilesStore } from '../../stores/files'
import { useLoggerStore } from '../../stores/logger'
import { type Phrase, useTasksStore } from '../../stores/tasks'
import { formatCount } from '../../ui/format'

const MOST_DETAILS = 5

const { t } = useI18n()
const logger = useLoggerStore()
const tasks = useTasksStore()
const files = useFilesStore()

const say = ([key, values = {}]: Phrase): string => t(key, values)

const dismissed = reactive(new Set<Notice['kind']>())
const storageNotices = computed(() =>
  (logger.status?.notices ?? [])
    .filter(({ kind }) => !dismissed.has(kind))
    .map(({ kind, count, detail }) => ({
      kind,
      count,
      // For the others, the error only says the same again.
      detail: kind === 'unavailable' || kind === 'worker-failed' ? detail : undefined,
      memoryOnly: logger.status?.memoryOnly && kind !== 'damaged' && kind !== 'dropped',
    })),
)
</script>

<template>
  <div class="notices">
    <AppNotice v-for="{ kind, count, detail, memoryOnly } in storageNotices" :key="kind" tone="warning">
      {{ t(`shell.storage.${kind}`) }}
      <template v-if="count">{{ t('shell.storage.count', { count: formatCount(count) }) }}</template>
      {{ memoryOnly ? t('shell.storage.memoryOnly') : '' }}
      <span v-if="detail" class="muted">{{ detail }}</span>
      <template #actions>
        <AppButton v-if="memoryOnly" icon="download" @click="files.exportAs('json')">
          {{ t('shell.storage.export') }}
        </AppButton>
        <AppButton variant="ghost" icon="close" :label="t('shell.dismiss')" @click="dismissed.add(kind)" />
      </template>
    </AppNotice>

    <AppNotice v-for="[kind, { tone, text, details = [], action }] in tasks.reports" :key="kind" :tone="tone">
      {{ say(text) }}
      <ul v-if="details.length > 0" class="small">
        <li v-for="(detail, index) in details.slice(0, MOST_DETAILS)" :key="index">{{ detail }}</li>
        <li v-if="details.length > MOST_DETAILS" class="muted">
          {{ t('shell.import.moreWarnings', { count: formatCount(details.length - MOST_DETAILS) }) }}
        </li>
      </ul>
      <template #actions>
        <AppButton v-if="action" variant="primary" @click="action.run">{{ say(action.label) }}</AppButton>
        <AppButton
          variant="ghost"
          icon="close"
          :label="t('shell.dismiss')"
          @click="tasks.reports.delete(kind)"
        />
      </template>
    </AppNotice>
  </div>

  <div class="tasks" role="status">
    <div v-for="(task, index) in tasks.running" :key="index" class="popup task">
      <span class="truncate">{{ say(task.label) }}</span>
      <ProgressBar class="progress" :label="say(task.label)" :value="task.progress" />
      <AppButton @click="task.cancel">{{ t('common.cancel') }}</AppButton>
    </div>
  </div>
</template>

<style scoped>
.notices {
  display: grid;
  flex: none;
  gap: var(--space-1);
  max-height: 40vh;
  overflow: auto;
}
.notices:has(*) {
  padding: var(--space-2);
  border-bottom: 1px solid var(--border);
  background: var(--surface);
}
.tasks {
  position: fixed;
  z-index: 40;
  bottom: var(--space-5);
  left: 50%;
  display: grid;
  gap: var(--space-2);
  translate: -50%;
}
.task {
  display: flex;
  align-items: center;
  gap: var(--space-3);
  padding: var(--space-2) var(--space-2) var(--space-2) var(--space-4);
  animation: appear 300ms step-end;
}
.progress {
  min-width: 60px;
}
</style>
