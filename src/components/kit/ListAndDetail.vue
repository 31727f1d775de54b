<script setup lang="ts">
import { useElementSize } from '@vueuse/core'
import { computed, nextTick, useTemplateRef, watch, watchEffect } from 'vue'
import AppButton from './AppButton.vue'

const ROOMY_PX = 960

/** A list, and beside it the item that is `chosen`. Where both do not fit, one or the other. */
const { chosen, first } = defineProps<{ chosen?: string; first?: string; back: string }>()
const emit = defineEmits<{ choose: [id: string | undefined, history?: 'replace'] }>()
const whole = useTemplateRef('whole')
const detail = useTemplateRef('detail')
const { width } = useElementSize(whole, undefined, { box: 'border-box' })
const roomy = computed(() => width.value >= ROOMY_PX)

watchEffect(
  () => roomy.value && chosen === undefined && first !== undefined && emit('choose', first, 'replace'),
)
watch(
  () => chosen,
  () => detail.value?.scrollTo({ top: 0 }),
)
// The half that had the focus is no longer on screen, so the focus is moved to the other.
watch(
  () => chosen === undefined,
  () => roomy.value || nextTick(() => whole.value?.focus()),
)

/** Arrows move through the rows, and Enter moves on to the item, which Tab would reach only after every row. */
function onKey(event: KeyboardEvent): void {
  const row = (event.target as Element).closest('[role="row"]')
  if (!row) return
  if (event.key === 'Enter' && roomy.value) setTimeout(() => detail.value?.focus())
  const next = { ArrowUp: row.previousElementSibling, ArrowDown: row.nextElementSibling }[event.key]
  if (!next) return
  event.preventDefault()
  const link = next.querySelector('a')
  if (roomy.value) link?.click()
  link?.focus()
}
</script>

<template>
  <div ref="whole" class="whole" :class="{ roomy }" tabindex="-1">
    <div v-if="roomy || chosen === undefined" class="list" @keydown="onKey"><slot name="list" /></div>
    <div v-if="chosen !== undefined" ref="detail" class="detail" tabindex="-1">
      <AppButton
        v-if="!roomy"
        class="back"
        variant="ghost"
        icon="chevron-left"
        @click="emit('choose', undefined)"
        >{{ back }}</AppButton
      >
      <div :key="chosen" class="item"><slot /></div>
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
.item {
  display: contents;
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
