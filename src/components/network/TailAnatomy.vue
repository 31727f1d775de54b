<script setup lang="ts">
import { computed } from 'vue'
import { I18nT } from 'vue-i18n'
import type { Anatomy, Tail } from '../../analysis/network/phase-times'
import type { RequestFilter } from '../../analysis/network/request-list'
import { formatCount, formatDuration, formatPercent } from '../../ui/format'
import { t } from '../../ui/i18n'
import { phaseColor } from '../../ui/theme'
import ColorLegend from '../kit/ColorLegend.vue'
import LeadAnswer from '../kit/LeadAnswer.vue'
import LinkButton from '../kit/LinkButton.vue'
import { placeName } from './requests'

const { tail, p99 } = defineProps<{ tail: Tail; p99: number }>()
const emit = defineEmits<{ pick: [filter: RequestFilter] }>()

const timeIn = ({ parts }: Anatomy): number => parts.find(({ phase }) => phase === tail.phase)?.time ?? 0
/** The parts sum to more than the duration where attempts ran side by side. */
const totalOf = ({ parts }: Anatomy): number => parts.reduce((sum, { time }) => sum + time, 0) || 1
const visible = (anatomy: Anatomy): Anatomy['parts'] =>
  anatomy.parts.filter(({ time }) => time > totalOf(tail.slowest) / 500)

const slowest = computed<RequestFilter>(() => ({ atLeast: p99, order: 'slowest' }))
const groups = computed(() => [
  { label: t('network.slowest'), anatomy: tail.slowest, filter: slowest.value },
  {
    label: t('network.typical'),
    anatomy: tail.typical,
    filter: { atMost: tail.median, order: 'slowest' as const },
  },
])
const legend = computed(() =>
  tail.slowest.parts
    .map(({ phase }) => phase)
    .filter((name) =>
      groups.value.some(({ anatomy }) => visible(anatomy).some(({ phase }) => phase === name)),
    )
    .map((phase) => (phase === 'UNTRACED' || phase === 'BACKOFF' ? placeName(phase) : phase)),
)
</script>

<template>
  <div class="stack">
    <LeadAnswer>
      <I18nT keypath="network.answer.tail" :plural="tail.slowest.count" scope="global">
        <template #phase
          ><LinkButton @click="emit('pick', slowest)">{{ placeName(tail.phase) }}</LinkButton></template
        >
        <template #p99>{{ formatDuration(p99) }}</template>
        <template #time>{{ formatDuration(timeIn(tail.slowest)) }}</template>
        <template #share>{{ formatPercent(timeIn(tail.slowest) / totalOf(tail.slowest)) }}</template>
        <template #count>{{ formatCount(tail.slowest.count) }}</template>
        <template #usual>{{ formatDuration(timeIn(tail.typical)) }}</template>
      </I18nT>
      <template v-if="tail.phase === 'UNTRACED'" #detail>{{ t('network.untracedTime') }}</template>
    </LeadAnswer>
    <div class="groups">
      <button
        v-for="{ label, anatomy, filter } in groups"
        :key="label"
        type="button"
        @click="emit('pick', filter)"
      >
        <span class="small muted">{{ label }}</span>
        <span class="bar">
          <span
            v-for="{ phase, time } in visible(anatomy)"
            :key="phase"
            :title="`${placeName(phase)} ${formatDuration(time)}`"
            :style="{ width: `${(time / totalOf(tail.slowest)) * 100}%`, background: phaseColor(phase) }"
          />
        </span>
        <span class="num">{{ formatDuration(anatomy.duration) }}</span>
      </button>
    </div>
    <ColorLegend kind="phase" :only="legend" />
  </div>
</template>

<style scoped>
.groups {
  display: grid;
  grid-template-columns: max-content minmax(0, 1fr) max-content;
  margin: 0 calc(-1 * var(--space-2));
}
.groups > button {
  display: grid;
  grid-column: 1 / -1;
  grid-template-columns: subgrid;
  align-items: center;
  gap: var(--space-3);
  height: 30px;
  padding: 0 var(--space-2);
  border-radius: 4px;
  text-align: left;
}
.groups > button:hover {
  background: var(--surface-hover);
}
.bar {
  display: flex;
  gap: 1px;
  height: 14px;
}
.num {
  text-align: right;
}
</style>
