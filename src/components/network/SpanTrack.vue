<script setup lang="ts">
import { computed } from 'vue'
import type { TimeRange } from '../../recording/scope'
import type { PhaseSpan } from '../../recording/spans'
import { formatDuration, nameOf } from '../../ui/format'
import { phaseColor } from '../../ui/theme'
import { placeIn } from '../../ui/time-window'

/** Spans on a time axis. Spans of one phase that race share the height; an open one is hatched up to `until`. */
const { spans, axis, until } = defineProps<{ spans: readonly PhaseSpan[]; axis: TimeRange; until: number }>()

const bars = computed(() =>
  spans.map((span) => {
    const end = span.end ?? until
    const racers = spans.filter(
      (other) =>
        other === span ||
        (other.phase === span.phase && other.start < end && (other.end ?? until) > span.start),
    )
    return {
      open: span.end === null,
      lost: span.error !== null,
      title: [nameOf('phase', span.phase), formatDuration(end - span.start), span.error ?? []]
        .flat()
        .join(' · '),
      style: {
        ...placeIn(axis, span.start, end),
        top: `${(racers.indexOf(span) / racers.length) * 100}%`,
        height: racers.length > 1 ? `calc(${100 / racers.length}% - 1px)` : '100%',
        '--color': phaseColor(span.phase),
      },
    }
  }),
)
</script>

<template>
  <span class="track">
    <span
      v-for="({ open, lost, title, style }, index) in bars"
      :key="index"
      :class="{ open, lost }"
      :style="style"
      :title="title"
    />
  </span>
</template>

<style scoped>
.track {
  position: relative;
  display: block;
}
.track > span {
  position: absolute;
  min-width: 1px;
  background: var(--color);
}
.track > .open {
  background: repeating-linear-gradient(
    -45deg,
    var(--color) 0 3px,
    color-mix(in srgb, var(--color) 35%, transparent) 3px 6px
  );
}
.lost {
  opacity: 0.45;
}
</style>
