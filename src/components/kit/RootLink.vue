<script setup lang="ts">
import { RouterLink, useRoute } from 'vue-router'
import type { RootRef } from '../../analysis/story/refs'
import { storyLocation } from '../../ui/locations'
import { rootName } from '../../phrasing/roots'
import RootName from './RootName.vue'

/** Leads to the story of a click, a navigation, a timer or a message. `tight` is for a narrow column. */
defineProps<{ root: RootRef; tight?: boolean }>()
const route = useRoute()
</script>

<template>
  <RouterLink :to="storyLocation(route.query, root.id)" :title="rootName(root)"
    ><RootName v-if="tight" :root="root" /><template v-else>{{ rootName(root) }}</template></RouterLink
  >
</template>
