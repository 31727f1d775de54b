<script setup lang="ts">
import { computed } from 'vue'
import type { InstructionBar } from '../../analysis/shared/instruction-bar'
import type { ShownBar } from '../../analysis/instruction/shown-bar'
import { formatDuration } from '../../ui/format'
import { counted, t } from '../../ui/i18n'
import { kindColor } from '../../ui/theme'
import AppBadge from '../kit/AppBadge.vue'
import InstructionLink from '../kit/InstructionLink.vue'
import TimeAxis from '../kit/TimeAxis.vue'
import TimeBar from '../kit/TimeBar.vue'
import WaterfallLine from '../kit/WaterfallLine.vue'
import { axisAround } from '../../phrasing/bars'
import StageSpans from './StageSpans.vue'

/** A few instructions on one time axis. `skipped` more stand in the middle of the list. */
const { bars } = defineProps<{
  label: string
  bars: readonly (InstructionBar & Partial<ShownBar>)[]
  current: string
  root?: string
  skipped?: number
}>()
const axis = computed(() => axisAround(bars))

function colorOf({ kind, status }: (typeof bars)[number]): string {
  if (!kind) return 'var(--border-strong)'
  return status === 'failed' ? 'var(--danger)' : kindColor(kind)
}
</script>

<template>
  <div class="bars">
    <ol :aria-label="label">
      <template v-for="(bar, index) in bars" :key="bar.id">
        <li v-if="skipped && index === bars.length / 2" class="muted small">
          {{ counted('instruction.skipped', skipped) }}
        </li>
        <li :aria-current="bar.id === current">
          <WaterfallLine :figure="formatDuration(bar.end - bar.start)">
            <template #name>
              <strong v-if="bar.id === current" class="truncate" :title="bar.id">{{
                bar.name ?? (bar.type || bar.id)
              }}</strong>
              <InstructionLink v-else :id="bar.id" class="truncate" :type="bar.name ?? bar.type" />
              <AppBadge v-if="bar.id === root" tone="warning">{{ t('instruction.root') }}</AppBadge>
            </template>
            <TimeBar :axis="axis" :of="bar" :color="colorOf(bar)" />
            <StageSpans :bar="bar" :axis="axis" />
          </WaterfallLine>
        </li>
      </template>
    </ol>
    <WaterfallLine><TimeAxis :length="axis.end - axis.start" /></WaterfallLine>
  </div>
</template>

<style scoped>
.bars {
  --name: min(220px, 46%);
  line-height: 24px;
}
</style>
