<script setup lang="ts">
import { computed } from 'vue'
import type { TimeRange } from '../../recording/scope'
import { t } from '../../ui/i18n'
import { lengthOf } from '../../ui/time-window'
import AppButton from '../kit/AppButton.vue'
import AppSelect from '../kit/AppSelect.vue'
import { formatInstant } from './ticks'

const SPEEDS = [0.01, 0.1, 0.25, 0.5, 1, 2, 10, 60].map((value) => ({ value, label: `${value}×` }))
const NOTCHES = 1000

/** `direction` is 1 or −1 while it plays. */
const { extent, time } = defineProps<{
  extent: TimeRange
  time: number
  /** This many decimals of a second are shown. */
  decimals: number
  direction: -1 | 0 | 1
  travelling: boolean
}>()
const speed = defineModel<number>('speed', { required: true })
const emit = defineEmits<{
  play: [direction: -1 | 0 | 1]
  step: [direction: -1 | 1]
  seek: [time: number]
  leave: []
}>()

const notch = computed({
  get: () => Math.round(((time - extent.start) / (lengthOf(extent) || 1)) * NOTCHES),
  set: (value) => emit('seek', extent.start + (lengthOf(extent) * value) / NOTCHES),
})
</script>

<template>
  <div class="row controls" role="group" :aria-label="t('timeline.travel.label')">
    <div class="buttons">
      <AppButton
        variant="ghost"
        icon="step-back"
        :label="t('timeline.travel.previous')"
        @click="emit('step', -1)"
      />
      <AppButton
        class="backwards"
        variant="ghost"
        :icon="direction < 0 ? 'pause' : 'play'"
        :label="t(direction < 0 ? 'timeline.travel.pause' : 'timeline.travel.rewind')"
        @click="emit('play', direction < 0 ? 0 : -1)"
      />
      <AppButton
        variant="primary"
        :icon="direction > 0 ? 'pause' : 'play'"
        :label="t(direction > 0 ? 'timeline.travel.pause' : 'timeline.travel.play')"
        @click="emit('play', direction > 0 ? 0 : 1)"
      />
      <AppButton
        variant="ghost"
        icon="step-forward"
        :label="t('timeline.travel.next')"
        @click="emit('step', 1)"
      />
    </div>
    <AppSelect v-model="speed" :label="t('timeline.travel.speed')" :options="SPEEDS" />
    <input
      v-model.number="notch"
      type="range"
      :max="NOTCHES"
      :aria-label="t('timeline.travel.scrub')"
      :aria-valuetext="formatInstant(time)"
    />
    <time class="num" :class="{ muted: !travelling }">{{ formatInstant(time, decimals) }}</time>
    <AppButton
      variant="ghost"
      icon="close"
      :disabled="!travelling"
      :label="t('timeline.travel.leave')"
      @click="emit('leave')"
    />
  </div>
</template>

<style scoped>
.controls {
  padding: 6px var(--space-2);
}
.buttons {
  display: flex;
  gap: 2px;
}
.backwards {
  scale: -1 1;
}
input {
  flex: 1;
  min-width: 0;
  height: var(--control-height);
  margin: 0 var(--space-1);
}
time {
  margin-left: auto;
  font-weight: 600;
}
@container page (max-width: 560px) {
  .controls {
    gap: 0 var(--space-1);
  }
  input {
    flex-basis: 100%;
    order: 1;
  }
}
</style>
