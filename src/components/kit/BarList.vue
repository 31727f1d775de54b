<script setup lang="ts">
import { computed } from 'vue'
import AppTooltip from './AppTooltip.vue'
import QueryLink from './QueryLink.vue'
import type { BarListItem } from './types'

/** A short ranking. `max` is the value that fills a bar; by default, the largest. */
const props = defineProps<{ items: readonly BarListItem[]; max?: number }>()
const full = computed(() => props.max ?? (Math.max(...props.items.map(({ value }) => value)) || 1))
</script>

<template>
  <ul class="bars">
    <li v-for="item in items" :key="item.label">
      <AppTooltip :text="item.hint ?? item.label" :disabled="!item.hint"
        ><QueryLink class="item" :query="item.query" plain>
          <span class="truncate" :title="item.hint ? undefined : item.label">{{ item.label }}</span>
          <span class="track">
            <span
              :style="{ width: `${(item.value / full) * 100}%`, background: item.color ?? 'var(--accent)' }"
            />
          </span>
          <span class="num figure">{{ item.text }}</span>
        </QueryLink></AppTooltip
      >
    </li>
  </ul>
</template>

<style scoped>
.bars {
  display: grid;
  grid-template-columns: fit-content(45%) minmax(32px, 1fr) max-content;
  margin: 0 calc(-1 * var(--space-2));
}
li,
.item {
  display: grid;
  grid-column: 1 / -1;
  grid-template-columns: subgrid;
}
.item {
  align-items: center;
  gap: var(--space-3);
  height: 28px;
  padding: 0 var(--space-2);
  border-radius: 4px;
  text-decoration: none;
}
.item:hover {
  background: var(--surface-hover);
}
.track {
  display: flex;
  height: 6px;
  overflow: hidden;
  border-radius: 3px;
  background: var(--surface-sunken);
}
.track > span {
  border-radius: 3px;
}
.figure {
  color: var(--text-muted);
  font-size: var(--text-sm);
  text-align: right;
}
</style>
