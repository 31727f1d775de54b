<script setup lang="ts">
import { useElementSize } from '@vueuse/core'
import { computed, nextTick, useTemplateRef, watch, watchEffect } from 'vue'
import AppButton from './AppButton.vue'

const ROOMY_PX = 960

/** A list, and beside it the item that is `chosen`. Where both do not fit, one or the other. */
const { chosen, first } = defineProps<{ chosen?: string; first?: string; back: string }>()
const emit = defineEmits<{ choose: [id: string | undefined, history?: 'replace'] }>()
const whole = useTemplateRef('whole')
const { width } = useElementSize(whole, undefined, { box: 'border-box' })
const roomy = computed(() => width.value >= ROOMY_PX)

watchEffect(
  () => roomy.value && chosen === undefined && first !== undefined && emit('choose', first, 'replace'),
)
// The half that had the focus has gone.
watch(
  () => chosen === undefined,
  () => roomy.value || nextTick(() => whole.value?.focus()),
)
</script>

<template>
  <div ref="whole" class="whole" :class="{ roomy }" tabindex="-1">
    <div v-if="roomy || chosen === undefined" class="list"><slot name="list" /></div>
    <div v-if="chosen !== undefined" :key="chosen" class="detail">
      <AppButton
        v-if="!roomy"
        class="back"
        variant="ghost"
        icon="chevron-left"
        @click="emit('choose', undefined)"
        >{{ back }}</AppButton
      >
      <slot />
    </div>
  </div>
</template>

<style scoped>
.whole {
  display: grid;
  grid-template: 100cqh / minmax(0, 1fr);
  outline: none;
}
.roomy {
  grid-template-columns: clamp(320px, 27cqw, 440px) minmax(0, 1fr);
}
.list {
  display: grid;
  grid-template: auto minmax(0, 1fr) / minmax(0, 1fr);
  background: var(--surface);
}
.roomy .list {
  border-right: 1px solid var(--border);
}
.list > :deep(:first-child) {
  padding: var(--space-3) var(--space-4) var(--space-1);
}
.list > :deep(:last-child) {
  height: 100%;
}
.detail {
  position: relative;
  overflow: auto;
  container: page / size;
}
.back {
  margin: var(--space-2) 0 0 var(--space-1);
}
</style>
