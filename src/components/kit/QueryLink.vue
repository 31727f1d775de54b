<script setup lang="ts">
import { computed } from 'vue'
import { useLink, useRoute } from 'vue-router'
import type { Sort } from '../../query/select-instructions'
import type { TimeRange } from '../../recording/scope'
import { queryLocation } from '../../ui/locations'

/** Leads to the instructions, or `events`, behind a figure. `plain` keeps the colour of the text around it. */
const props = defineProps<{
  query: string
  range?: TimeRange
  sort?: Sort
  events?: boolean
  plain?: boolean
}>()
const route = useRoute()
const to = computed(() => {
  const { query, range, sort, events } = props
  return queryLocation(route.query, query, { range, sort, results: events ? 'events' : undefined })
})
const { href, navigate } = useLink({ to })
</script>

<template>
  <a :href="href" :class="{ plain }" @click="navigate"><slot /></a>
</template>

<style scoped>
:where(.plain) {
  color: inherit;
}
</style>
