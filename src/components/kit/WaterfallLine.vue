<script setup lang="ts">
/** A name, a track for its bars, and a figure. `--name` is the width of the names. */
defineProps<{ figure?: string }>()
</script>

<template>
  <div class="waterfall-line">
    <div class="inline"><slot name="name" /></div>
    <div class="room"><slot /></div>
    <span class="num small">{{ figure }}</span>
  </div>
</template>

<style scoped>
.waterfall-line {
  display: grid;
  grid-template-columns: var(--name, 96px) minmax(0, 1fr) 68px;
  align-items: center;
  gap: var(--space-2);
  min-height: 20px;
}

.room {
  position: relative;
  display: grid;
  min-height: 10px;
}

.num {
  text-align: right;
}
</style>
