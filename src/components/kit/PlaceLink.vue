<script setup lang="ts">
import { RouterLink, useRoute } from 'vue-router'
import { placeLocation } from '../../ui/locations'

/** Leads to a place's history, at the write with this number or else at the latest. */
defineProps<{ id: string; write?: number }>()
const route = useRoute()
</script>

<template>
  <RouterLink :to="placeLocation(route.query, id, write)"><slot /></RouterLink>
</template>
