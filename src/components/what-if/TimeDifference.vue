<script setup lang="ts">
import { describeDifference, trendOf } from './describe'

defineProps<{ before: number | null; after: number | null }>()
</script>

<template>
  <span class="num" :class="trendOf(before, after)">{{ describeDifference(before, after) }}</span>
</template>

<style scoped>
.better {
  color: var(--success);
}
.worse {
  color: var(--danger);
}
.same {
  color: var(--text-muted);
}
</style>
