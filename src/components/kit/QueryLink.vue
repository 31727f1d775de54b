<script setup lang="ts">
import { useLink, useRoute } from 'vue-router'
import { computed } from 'vue'
import type { TimeRange } from '../../logging/recording/scope'
import { queryLocation } from '../../ui/locations'

/** Leads to the instructions behind a figure. `plain` keeps the colour of the text around it. */
const props = defineProps<{ query: string; range?: TimeRange; plain?: boolean }>()
const route = useRoute()
const { href, navigate } = useLink({
  to: computed(() => queryLocation(route.query, props.query, props.range)),
})
</script>

<template>
  <a :href="href" :class="{ plain }" @click="navigate"><slot /></a>
</template>

<style scoped>
:where(.plain) {
  color: inherit;
}
</style>
