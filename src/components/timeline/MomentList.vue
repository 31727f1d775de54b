<script setup lang="ts" generic="Item extends Entry">
import { useId } from 'vue'
import type { Entry, Listing } from '../../analysis/timeline/moment'
import { formatCount, formatDuration } from '../../ui/format'
import { counted, t } from '../../ui/i18n'

/** One part of the state at `time`. The slot is an item's line; how long it has lasted follows it. */
defineProps<{ title: string; of: Listing<Item>; time: number; imported: boolean }>()
defineSlots<{ default(props: { item: Item }): unknown }>()
const id = useId()
</script>

<template>
  <section class="list" :aria-labelledby="id">
    <header>
      <h3 :id="id">{{ title }}</h3>
      <span v-if="of.recorded" class="muted num">{{ formatCount(of.total) }}</span>
    </header>
    <ul v-if="of.total > 0" class="small">
      <li v-for="(item, index) in of.items" :key="`${index} ${item.id}`">
        <div class="what"><slot :item="item" /></div>
        <span class="num muted">{{ formatDuration(time - item.since) }}</span>
      </li>
      <li v-if="of.total > of.items.length" class="muted">
        {{ counted('timeline.state.more', of.total - of.items.length) }}
      </li>
    </ul>
    <p v-else class="muted small">
      {{ t(of.recorded ? 'common.none' : imported ? 'common.notInFile' : 'timeline.state.neverSeen') }}
    </p>
  </section>
</template>

<style scoped>
.list {
  display: flex;
  flex-direction: column;
  min-width: 0;
  min-height: 0;
  padding-top: var(--space-2);
  background: var(--surface);
}
header {
  display: flex;
  gap: var(--space-2);
  padding: 0 var(--space-4) 2px;
}
ul {
  max-height: 140px;
  overflow: auto;
}
li,
p {
  display: flex;
  align-items: baseline;
  gap: var(--space-2);
  padding: 3.5px var(--space-4);
}
.what {
  flex: 1;
  min-width: 0;
  overflow-wrap: anywhere;
}
</style>
