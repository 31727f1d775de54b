<script setup lang="ts">
import { computed } from 'vue'
import AppNotice from '../../components/kit/AppNotice.vue'
import PanelCard from '../../components/kit/PanelCard.vue'
import ProgressBar from '../../components/kit/ProgressBar.vue'
import type { RecordingInfo } from '../../logging/client/types'
import { formatBytes } from '../../ui/format'
import { t } from '../../ui/i18n'

const props = defineProps<{ bytes: number; limit: number; recordings: readonly RecordingInfo[] }>()

const kept = computed(() =>
  props.recordings.reduce(
    (sum, { pinned, format, device, bytes }) => sum + ((pinned || format) && !device ? bytes : 0),
    0,
  ),
)
</script>

<template>
  <PanelCard :title="t('recordings.space')">
    <div class="stack">
      <p class="lead">{{ t('recordings.used', { used: formatBytes(bytes), limit: formatBytes(limit) }) }}</p>
      <ProgressBar class="meter" :label="t('recordings.space')" :value="Math.min(1, bytes / limit)" />
      <p class="muted">
        {{ t('recordings.retention') }}
        {{ kept > 0 ? t('recordings.kept', { size: formatBytes(kept) }) : '' }}
      </p>
      <AppNotice v-if="kept > limit" tone="warning">{{ t('recordings.overLimit') }}</AppNotice>
    </div>
  </PanelCard>
</template>

<style scoped>
.stack .meter {
  width: 100%;
}
</style>
