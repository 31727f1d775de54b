<script setup lang="ts">
import { RouterLink, useRoute } from 'vue-router'
import type { RootRef } from '../../logging/analysis/story/refs'
import { storyLocation } from '../../ui/locations'
import { rootName } from '../../wording/roots'

/** Leads to the story of a click, a navigation, a timer or a message. */
defineProps<{ root: RootRef }>()
const route = useRoute()
</script>

<template>
  <RouterLink :to="storyLocation(route.query, root.id)" :title="rootName(root)">{{
    rootName(root)
  }}</RouterLink>
</template>
