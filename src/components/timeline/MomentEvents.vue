<script setup lang="ts">
import { computed } from 'vue'
import type { Moment } from '../../analysis/timeline/moment'
import { t } from '../../ui/i18n'
import InstructionLink from '../kit/InstructionLink.vue'

const { events } = defineProps<{ events: Moment['events'] }>()

const groups = computed(() =>
  [...new Set(events.items.map(({ id }) => id))].map((id) => {
    const own = events.items.filter((event) => event.id === id)
    const names = own.map(({ eventType, gist }) =>
      `${eventType.replace(/^\w+\.(phase$)?/, '')} ${gist}`.trim(),
    )
    return { id, type: own[0].type, text: names.join(' → ') }
  }),
)
</script>

<template>
  <p class="small truncate" :title="groups.map(({ type, text }) => `${type} ${text}`).join('\n')">
    <span class="muted">{{ t('timeline.state.events', { count: events.total }, events.total) }}</span>
    <span v-for="{ id, type, text } in groups" :key="id" class="group">
      <InstructionLink v-if="id" :id="id" :type="type" /> {{ text }}
    </span>
  </p>
</template>

<style scoped>
.group {
  margin-left: var(--space-2);
}
</style>
