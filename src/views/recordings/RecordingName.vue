<script setup lang="ts">
import { computed } from 'vue'
import AppBadge from '../../components/kit/AppBadge.vue'
import type { RecordingInfo } from '../../logging/client/types'
import { formatBytes, formatDateTime } from '../../ui/format'
import { counted, t } from '../../ui/i18n'

const { recording } = defineProps<{ recording: RecordingInfo; isOpen: boolean }>()

const location = computed(() => ({ name: 'overview', query: { recording: recording.id } }))
</script>

<template>
  <div class="row recording">
    <RouterLink class="truncate" :to="location" :title="recording.name">{{ recording.name }}</RouterLink>
    <AppBadge v-if="isOpen">{{ t('recordings.isOpen') }}</AppBadge>
    <AppBadge v-if="recording.live" tone="success">
      {{
        t(recording.own ? 'shell.picker.thisTab' : recording.device ? 'shell.live' : 'recordings.otherTab')
      }}
    </AppBadge>
    <AppBadge v-if="recording.device" :title="t('recordings.onServer')">{{ recording.device }}</AppBadge>
    <AppBadge v-if="recording.format">{{ t('shell.picker.imported') }}</AppBadge>
    <AppBadge v-if="recording.simulated">{{ t('shell.simulated') }}</AppBadge>
    <AppBadge v-if="recording.pinned">{{ t('recordings.pinned') }}</AppBadge>
    <span v-if="recording.evicted > 0" class="muted small">
      {{ counted('recordings.pruned', recording.evicted) }}
    </span>
    <span class="muted small figures">
      <span>{{ formatDateTime(recording.createdAt) }}</span>
      <span>{{ counted('shell.picker.events', recording.events) }}</span>
      <span>{{ formatBytes(recording.bytes) }}</span>
    </span>
  </div>
</template>

<style scoped>
.recording {
  gap: var(--space-1) var(--space-2);
  padding-block: var(--space-2);
  white-space: normal;
}

.figures {
  display: flex;
  flex-basis: 100%;
  flex-wrap: wrap;
  column-gap: var(--space-3);
}

/* From here on the table has columns for them. */
@container (width > 480px) {
  .figures {
    display: none;
  }
}
</style>
