<script setup lang="ts">
import { computed } from 'vue'
import type { Prediction } from '../../analysis/what-if/predict'
import { formatCount, formatDuration } from '../../ui/format'
import { t } from '../../ui/i18n'
import { describeChange, trendOf } from './describe'
import TimeDifference from './TimeDifference.vue'

const props = defineProps<{ prediction: Prediction; withWaits: boolean }>()

const sentence = computed(() => {
  const { change, before, after, instructions } = props.prediction
  const figures = { before: formatDuration(before.p95), after: formatDuration(after.p95) }
  const count = instructions - before.cancelled
  if (!change) return t('what-if.lead.unchanged', { ...figures, count: formatCount(count) }, count)
  return t(`what-if.lead.${trendOf(before.p95, after.p95)}`, { ...figures, change: describeChange(change) })
})

const figures = computed(() =>
  (['p50', 'p95', 'totalWait'] as const).slice(0, props.withWaits ? undefined : -1).map((key) => {
    const [before, after] = [props.prediction.before[key], props.prediction.after[key]]
    const width = (value: number | null): string =>
      `${(100 * (value ?? 0)) / (Math.max(before ?? 0, after ?? 0) || 1)}%`
    const bars = Object.entries({ before, after }).map(([side, value]) => ({
      side,
      value,
      width: width(value),
    }))
    return { label: key === 'totalWait' ? t('what-if.totalWait') : key, before, after, bars }
  }),
)
</script>

<template>
  <p class="lead">{{ sentence }}</p>
  <div class="figures">
    <div
      v-for="{ label, before, after, bars } in figures"
      :key="label"
      class="framed figure"
      role="group"
      :aria-label="label"
    >
      <span class="muted small">{{ label }}</span>
      <span class="headline">
        <strong class="num">{{ formatDuration(after) }}</strong>
        <TimeDifference v-if="prediction.change" :before="before" :after="after" />
      </span>
      <div v-if="prediction.change" class="bars small">
        <template v-for="{ side, value, width } in bars" :key="side">
          <span class="muted">{{ t(`what-if.${side}`) }}</span>
          <span class="bar" :class="side" :style="{ width }" />
          <span class="num">{{ formatDuration(value) }}</span>
        </template>
      </div>
    </div>
  </div>
</template>

<style scoped>
.figures {
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(170px, 1fr));
  gap: var(--space-2);
}
.figure {
  display: grid;
  align-content: start;
  gap: var(--space-1);
}
.headline {
  display: flex;
  align-items: baseline;
  gap: var(--space-2);
}
.headline strong {
  font-size: var(--text-xl);
}
.bars {
  display: grid;
  grid-template-columns: auto 1fr auto;
  align-items: center;
  gap: 0 var(--space-2);
}
.bars .num {
  text-align: end;
}
.bar {
  height: 6px;
  border-radius: 3px;
  background: var(--border-strong);
}
.bar.after {
  background: var(--accent);
}
</style>
