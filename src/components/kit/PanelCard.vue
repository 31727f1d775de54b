<script setup lang="ts">
import { useId } from 'vue'

defineProps<{
  title: string
  /** A few words beside the title: the unit, the window, or the answer. */
  hint?: string
  flush?: boolean
}>()
const id = useId()
</script>

<template>
  <section class="card" :aria-labelledby="id">
    <header>
      <h2 :id="id">{{ title }}</h2>
      <span v-if="hint" class="hint">{{ hint }}</span>
      <div v-if="$slots.actions" class="row actions"><slot name="actions" /></div>
    </header>
    <div class="body" :class="{ flush }"><slot /></div>
  </section>
</template>

<style scoped>
.card {
  display: flex;
  flex-direction: column;
  min-width: 0;
}
header {
  display: flex;
  flex-wrap: wrap;
  align-items: center;
  gap: 6px var(--space-2);
  min-height: 42px;
  padding: 7px var(--space-4);
}
.hint {
  min-width: 0;
  color: var(--text-muted);
  font-size: var(--text-sm);
  overflow-wrap: anywhere;
}
.actions {
  margin-left: auto;
  font-size: var(--text-sm);
}
.body {
  flex: 1;
  min-height: 0;
  padding: 0 var(--space-4) var(--space-4);
}
.flush {
  padding: 0;
  overflow: hidden;
  border-radius: 0 0 var(--radius-lg) var(--radius-lg);
}
</style>
