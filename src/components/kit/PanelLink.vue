<script setup lang="ts">
import { RouterLink, useRoute } from 'vue-router'
import { panelLocation } from '../../ui/locations'

/** Leads to another panel by its route's name, keeping the recording, range, query and selection. */
defineProps<{ panel: string }>()
const route = useRoute()
</script>

<template>
  <RouterLink :to="panelLocation(route.query, panel)"><slot /></RouterLink>
</template>
