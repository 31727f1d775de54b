<script setup lang="ts">
import AppButton from '../../components/kit/AppButton.vue'
import AppNotice from '../../components/kit/AppNotice.vue'
import ProgressBar from '../../components/kit/ProgressBar.vue'
import { failureText } from '../../stores/failure-text'
import { type Phrase, useTasksStore } from '../../stores/tasks'
import { counted, t } from '../../ui/i18n'
import RecordingNotices from './RecordingNotices.vue'

const MAX_DETAILS = 5

const tasks = useTasksStore()

const say = ([key, values = {}]: Phrase): string =>
  t(key, { ...values, ...(values.cause && { cause: failureText(values.cause) }) })
</script>

<template>
  <div class="notices">
    <RecordingNotices />

    <AppNotice v-for="[kind, { tone, text, details = [], action }] in tasks.reports" :key="kind" :tone="tone">
      {{ say(text) }}
      <ul v-if="details.length > 0" class="small">
        <li v-for="(detail, index) in details.slice(0, MAX_DETAILS)" :key="index">{{ detail }}</li>
        <li v-if="details.length > MAX_DETAILS" class="muted">
          {{ counted('shell.import.moreWarnings', details.length - MAX_DETAILS) }}
        </li>
      </ul>
      <template #actions>
        <AppButton v-if="action" :variant="kind === 'join' ? 'primary' : 'default'" @click="action.run">{{
          say(action.label)
        }}</AppButton>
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
    <div v-for="(task, index) in tasks.running" :key="index" class="popup task waiting">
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
}
.progress {
  min-width: 60px;
}
</style>
