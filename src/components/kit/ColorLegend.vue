<script setup lang="ts">
import { computed } from 'vue'
import { REASON_CLASSES, TIMED_STAGES } from '../../model/events'
import { NETWORK_PHASES } from '../../model/trace-event'
import { nameOf } from '../../ui/format'
import { phaseColor, reasonColor, stageColor } from '../../ui/theme'
import { messageAt } from '../../phrasing/voice'
import AppTooltip from './AppTooltip.vue'
import type { LegendEntry } from './types'

type Family = 'stage' | 'phase' | 'reason'

/** The colours of the stages, phases or reason classes, of which `only` picks some, and then any `others`. */
const {
  kind,
  only,
  others = [],
} = defineProps<{ kind?: Family; only?: readonly string[]; others?: readonly LegendEntry[] }>()

const KINDS = {
  stage: { all: TIMED_STAGES, color: stageColor },
  phase: { all: NETWORK_PHASES, color: phaseColor },
  reason: { all: REASON_CLASSES, color: reasonColor },
}
function entryOf(family: Family, value: string): LegendEntry {
  const hint = messageAt('common', `${family}Hint`, value)
  return {
    label: nameOf(family, value),
    color: KINDS[family].color(value),
    hint: hint && `${value}: ${hint}`,
  }
}

const entries = computed(() => [
  ...(kind ? (only ?? KINDS[kind].all).map((value) => entryOf(kind, value)) : []),
  ...others,
])
</script>

<template>
  <ul class="row muted small legend">
    <li v-for="{ label, color, hint, diamond } in entries" :key="label" class="inline">
      <span class="swatch" :class="{ diamond }" :style="{ background: color }" />
      <AppTooltip v-if="hint" :text="hint">
        <span class="explained" tabindex="0">{{ label }}</span>
      </AppTooltip>
      <span v-else>{{ label }}</span>
    </li>
  </ul>
</template>

<style scoped>
.legend {
  gap: var(--space-1) var(--space-3);
}
.diamond {
  border-radius: 0;
  rotate: 45deg;
  scale: 0.8;
}

.explained {
  cursor: help;
}
</style>
