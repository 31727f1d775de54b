<script setup lang="ts">
import { computed } from 'vue'
import type { Proof, ScreenLine } from '../../model/proof'
import { t } from '../../ui/i18n'
import AppIcon from '../kit/AppIcon.vue'
import StepMarker from './StepMarker.vue'

interface Beat {
  text: string
  /** Of a step. The beat with none is the one that the hunt changed. */
  number?: number
  /** What the hunt changed was under way meanwhile. */
  isOverlapped?: boolean
}

/** The patient run beside the hurried one: what happened in each, in order, and how each ended. */
const { proof } = defineProps<{ proof: Proof }>()

const runs = computed((): { name: 'patient' | 'hurried'; beats: Beat[]; screen: ScreenLine[] }[] => {
  const { way, request = '', changed } = proof
  const steps = proof.steps.map((text, index): Beat => ({ text, number: index + 1 }))
  const [before, after] = [steps.slice(0, changed.step + 1), steps.slice(changed.step + 1)]
  const overtaking = after.slice(0, Math.max(changed.until - changed.step, 0))
  const meanwhile = [...(way === 'twice' ? before.slice(-1) : []), ...overtaking]
  const beatOf = (run: string): Beat => ({ text: t(`findings.proof.${way}.${run}`, { request }) })
  return [
    { name: 'patient', beats: [...before, beatOf('patient'), ...after], screen: proof.patient },
    {
      name: 'hurried',
      beats: [
        ...before,
        ...meanwhile.map((beat) => ({ ...beat, isOverlapped: true })),
        beatOf('hurried'),
        ...after.slice(overtaking.length),
      ],
      screen: proof.hurried,
    },
  ]
})
</script>

<template>
  <figure :aria-label="t('findings.evidence')">
    <div v-for="{ name, beats, screen } in runs" :key="name" class="run" :class="name">
      <h3>
        <AppIcon :name="name === 'patient' ? 'check' : 'close'" :size="12" />
        {{ t(`findings.proof.${name === 'hurried' && proof.way === 'failed' ? 'failing' : name}`) }}
      </h3>
      <ol>
        <li
          v-for="({ text, number, isOverlapped }, index) in beats"
          :key="index"
          :class="{ changed: !number, overlapped: isOverlapped }"
        >
          <StepMarker>{{ number }}</StepMarker>
          <span>{{ text }}</span>
        </li>
      </ol>
      <div class="screen">
        <h4 class="muted">{{ t('findings.proof.ending') }}</h4>
        <p v-for="({ text, differs }, index) in screen" :key="index" class="mono">
          <mark v-if="differs">{{ text }}</mark>
          <template v-else>{{ text }}</template>
        </p>
      </div>
    </div>
  </figure>
</template>

<style scoped>
figure {
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(min(100%, 300px), 1fr));
  gap: var(--space-3);
  font-size: var(--text-sm);
  overflow-wrap: anywhere;
}
.run {
  --tone: var(--success);
  --soft: var(--success-soft);
  display: grid;
  grid-row: span 3;
  grid-template-rows: subgrid;
  gap: var(--space-2);
  overflow: hidden;
  border: 1px solid var(--border);
  border-radius: var(--radius);
}
.hurried {
  --tone: var(--danger);
  --soft: var(--danger-soft);
}
h3 {
  padding: var(--space-2) var(--space-3) 0;
  color: var(--tone);
}
ol {
  padding: 0 var(--space-3);
}
li {
  display: flex;
  gap: var(--space-2);
  padding-bottom: var(--space-2);
  line-height: 18px;
}
li:not(:last-child) {
  background: linear-gradient(var(--line, var(--border-strong)) 0 0) 8px 0 / 2px 100% no-repeat;
}
.overlapped,
li:has(+ .overlapped, + .changed) {
  --line: var(--tone);
}
.overlapped {
  padding-left: var(--space-5);
}
.changed {
  color: var(--tone);
  font-weight: 600;
}
.changed .marker {
  border: 4px solid var(--soft);
  background: var(--tone);
}
.screen {
  padding: var(--space-2) 0;
  border-top: 1px solid var(--border);
  background: var(--surface-sunken);
}
h4 {
  padding: 0 var(--space-3) var(--space-1);
  font: inherit;
}
p {
  padding: 0 var(--space-3);
  white-space: pre-wrap;
}
p:has(mark) {
  box-shadow: inset 3px 0 var(--tone);
  background: var(--soft);
}
mark {
  background: none;
  color: inherit;
  font-weight: 600;
}
</style>
