<script setup lang="ts">
import { computed } from 'vue'
import { useI18n } from 'vue-i18n'
import { REASON_CLASSES, TIMED_STAGES } from '../../model/events'
import { NETWORK_PHASES } from '../../model/trace-event'
import { nameOf } from '../../ui/format'
import { phaseColor, reasonColor, stageColor } from '../../ui/theme'
import AppTooltip from './AppTooltip.vue'

/** The colours of the stages, phases or reason classes; `only` picks some. */
const props = defineProps<{ kind: 'stage' | 'phase' | 'reason'; only?: readonly string[] }>()
const { t, te } = useI18n()

const KINDS = {
  stage: { all: TIMED_STAGES, color: stageColor },
  phase: { all: NETWORK_PHASES, color: phaseColor },
  reason: { all: REASON_CLASSES, color: reasonColor },
}
const entries = computed(() =>
  (props.only ?? KINDS[props.kind].all).map((value) => {
    const name = nameOf(props.kind, value)
    const hintKey = `common.${props.kind}Hint.${value}`
    return { name, color: KINDS[props.kind].color(value), hint: te(hintKey) && `${value}: ${t(hintKey)}` }
  }),
)
</script>

<template>
  <ul class="legend">
    <li v-for="{ name, color, hint } in entries" :key="name">
      <span class="swatch" :style="{ background: color }" />
      <AppTooltip v-if="hint" :text="hint">
        <span class="explained" tabindex="0">{{ name }}</span>
      </AppTooltip>
      <span v-else>{{ name }}</span>
    </li>
  </ul>
</template>

<style scoped>
.legend {
  display: flex;
  flex-wrap: wrap;
  gap: var(--space-1) var(--space-3);
  color: var(--text-muted);
  font-size: var(--text-sm);
}
li {
  display: flex;
  align-items: center;
  gap: 6px;
}
.explained {
  cursor: help;
}
</style>
