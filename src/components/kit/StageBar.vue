<script setup lang="ts">
import { computed } from 'vue'
import { TIMED_STAGES, type TimedStage } from '../../model/events'
import { formatDuration, nameOf } from '../../ui/format'
import { t } from '../../ui/i18n'
import { stageColor } from '../../ui/theme'

const props = defineProps<{
  stages: Partial<Record<TimedStage, number | null>> | null | undefined
  /** The duration that fills the whole width, so that bars in a list compare. By default, this one's own. */
  scale?: number
}>()

const parts = computed(() =>
  TIMED_STAGES.map((stage) => ({ stage, ms: props.stages?.[stage] ?? 0 })).filter(({ ms }) => ms > 0),
)
const total = computed(() => parts.value.reduce((sum, { ms }) => sum + ms, 0))
const known = computed(() => TIMED_STAGES.some((stage) => Number.isFinite(props.stages?.[stage])))
const description = computed(
  () =>
    parts.value.map(({ stage, ms }) => `${nameOf('stage', stage)} ${formatDuration(ms)}`).join(', ') ||
    formatDuration(0),
)
</script>

<template>
  <span
    v-if="known"
    class="bar"
    role="img"
    :aria-label="description"
    :title="description"
    :style="{ width: `${Math.min(1, total / (scale || total || 1)) * 100}%` }"
  >
    <span
      v-for="{ stage, ms } in parts"
      :key="stage"
      :style="{ width: `${(ms / total) * 100}%`, background: stageColor(stage) }"
    />
  </span>
  <span v-else class="muted small">{{ t('common.unknown') }}</span>
</template>

<style scoped>
.bar {
  display: flex;
  min-width: 2px;
  height: 8px;
  overflow: hidden;
  border-radius: 2px;
  background: var(--border);
}
</style>
