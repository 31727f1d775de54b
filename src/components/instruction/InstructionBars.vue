<script setup lang="ts">
import { computed } from 'vue'
import { useI18n } from 'vue-i18n'
import type { InstructionBar } from '../../analysis/shared/instruction-bar'
import type { ShownBar } from '../../analysis/instruction/shown-bar'
import { formatCount, formatDuration, nameOf } from '../../ui/format'
import { kindColor, stageColor } from '../../ui/theme'
import AppBadge from '../kit/AppBadge.vue'
import InstructionLink from '../kit/InstructionLink.vue'
import { placeIn } from '../network/requests'
import TimeAxis from '../network/TimeAxis.vue'
import { axisAround, stagesOfBar } from '../../phrasing/bars'

/** A few instructions on one time axis. `skipped` more stand in the middle of the list. */
const { bars } = defineProps<{
  label: string
  bars: readonly (InstructionBar & Partial<ShownBar>)[]
  current: string
  root?: string
  skipped?: number
}>()
const { t } = useI18n()
const axis = computed(() => axisAround(bars))
</script>

<template>
  <div>
    <ol :aria-label="label">
      <template v-for="(bar, index) in bars" :key="bar.id">
        <li v-if="skipped && index === bars.length / 2" class="muted small">
          {{ t('instruction.skipped', { count: formatCount(skipped) }) }}
        </li>
        <li class="line" :aria-current="bar.id === current">
          <span class="name">
            <strong v-if="bar.id === current" class="truncate" :title="bar.id">{{
              bar.name ?? (bar.type || bar.id)
            }}</strong>
            <InstructionLink v-else :id="bar.id" class="truncate" :type="bar.name ?? bar.type" />
            <AppBadge v-if="bar.id === root" tone="warning">{{ t('instruction.root') }}</AppBadge>
          </span>
          <span class="track">
            <span
              :style="{
                ...placeIn(axis, bar.start, bar.end),
                background:
                  bar.status === 'failed' && bar.kind
                    ? 'var(--danger)'
                    : bar.kind
                      ? kindColor(bar.kind)
                      : 'var(--border-strong)',
              }"
            />
            <span
              v-for="{ stage, start, end } in stagesOfBar(bar)"
              :key="stage"
              :title="`${nameOf('stage', stage)} ${formatDuration(end - start)}`"
              :style="{ ...placeIn(axis, start, end), background: stageColor(stage) }"
            />
          </span>
          <span class="num small">{{ formatDuration(bar.end - bar.start) }}</span>
        </li>
      </template>
    </ol>
    <div class="line"><span /><TimeAxis :length="axis.end - axis.start" /></div>
  </div>
</template>

<style scoped>
.line {
  display: grid;
  grid-template-columns: minmax(0, min(220px, 48%)) minmax(0, 1fr) 60px;
  align-items: center;
  gap: var(--space-2);
  min-height: 24px;
}
.name {
  display: flex;
  align-items: center;
  gap: var(--space-1);
}
strong {
  font-weight: 600;
}
.num {
  text-align: right;
}
.track {
  position: relative;
  height: 10px;
}
.track > span {
  position: absolute;
  height: 100%;
}
.track > :first-child {
  min-width: 2px;
}
</style>
