<script setup lang="ts">
import { computed } from 'vue'
import type { TimelineRow } from '../../analysis/timeline/timeline'
import { formatDuration, formatTime, nameOf } from '../../ui/format'
import { t } from '../../ui/i18n'
import { phaseColor, stageColor } from '../../ui/theme'
import { stagesOfBar } from '../../phrasing/bars'
import { rootName } from '../../phrasing/roots'
import StatusBadge from '../kit/StatusBadge.vue'

/** `time` is the instant under the pointer. */
const { row, time } = defineProps<{ row: TimelineRow; time: number }>()

const parts = computed(() => [
  ...stagesOfBar(row)
    .filter(({ start, end }) => end > start)
    .map((part) => ({ ...part, name: nameOf('stage', part.stage), color: stageColor(part.stage) })),
  ...row.phases
    .filter(({ start, end }) => start <= time && time < end)
    .slice(-1)
    .map((part) => ({
      ...part,
      name: t('timeline.phase', { phase: nameOf('phase', part.phase) }),
      color: phaseColor(part.phase),
    })),
])
</script>

<template>
  <div class="popup tip small" role="tooltip">
    <div class="line">
      <strong class="truncate">{{ row.root ? rootName(row.root) : row.name }}</strong>
      <strong class="num">{{ formatDuration(row.end - row.start) }}</strong>
    </div>
    <div class="line">
      <StatusBadge v-if="!row.root" :status="row.status" :rolled-back="row.rolledBackAt !== null" />
      <span class="num muted">{{ formatTime(row.start, 'ms') }}</span>
    </div>
    <div
      v-for="{ name, color, start, end } in parts"
      :key="name"
      class="line"
      :class="{ muted: time < start || time >= end }"
    >
      <span class="swatch" :style="{ background: color }" />{{ name }}
      <span class="num">{{ formatDuration(end - start) }}</span>
    </div>
    <p v-if="row.partial || !(row.bounds || row.kind || row.root)" class="muted">
      {{ t(`instruction.caveat.${row.partial ? 'partial' : 'no-stages'}`) }}
    </p>
    <p v-if="row.blockers.length > 0" class="truncate">
      {{ t('timeline.blockedBy', { blockers: row.blockers.map(({ id, type }) => type || id).join(', ') }) }}
    </p>
  </div>
</template>

<style scoped>
.tip {
  position: absolute;
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 2px;
  width: 232px;
  padding: var(--space-2) var(--space-3);
  pointer-events: none;
}
.line {
  display: flex;
  align-items: center;
  gap: var(--space-2);
}
.num {
  margin-left: auto;
}
</style>
