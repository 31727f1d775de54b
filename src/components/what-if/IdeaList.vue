<script setup lang="ts">
import type { WhatIfChange } from '../../analysis/what-if/change'
import type { Choices } from '../../analysis/what-if/choices'
import { t } from '../../ui/i18n'
import AppIcon from '../kit/AppIcon.vue'
import { describeChange } from './describe'
import TimeDifference from './TimeDifference.vue'

defineProps<{ choices: Choices; current: WhatIfChange }>()
defineEmits<{ choose: [change: WhatIfChange] }>()
</script>

<template>
  <ul class="ideas">
    <li v-for="{ change, after, races } in choices.ideas" :key="describeChange(change)">
      <button
        type="button"
        :aria-pressed="describeChange(change) === describeChange(current)"
        @click="$emit('choose', change)"
      >
        <strong>{{ describeChange(change) }}</strong>
        <span class="row small">
          <span>p95 <TimeDifference :before="choices.before.p95" :after="after.p95" /></span>
          <span v-if="choices.scheduled">
            {{ t('what-if.totalWait') }}
            <TimeDifference :before="choices.before.totalWait" :after="after.totalWait" />
          </span>
          <span v-if="races" class="risk"><AppIcon name="warning" />{{ t('what-if.ideas.races') }}</span>
        </span>
      </button>
    </li>
  </ul>
</template>

<style scoped>
.ideas {
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(min(100%, 240px), 1fr));
  gap: var(--space-2);
}
button {
  display: grid;
  align-content: start;
  gap: var(--space-1);
  width: 100%;
  height: 100%;
  padding: var(--space-2) var(--space-3);
  border: 1px solid var(--border);
  border-radius: var(--radius);
  text-align: start;
  overflow-wrap: anywhere;
}
button:hover {
  border-color: var(--border-strong);
}
button[aria-pressed='true'] {
  border-color: var(--accent);
  box-shadow: 0 0 0 1px var(--accent);
}
.row {
  gap: 0 var(--space-3);
}
.risk {
  display: inline-flex;
  align-items: center;
  gap: var(--space-1);
  color: var(--warning);
}
</style>
