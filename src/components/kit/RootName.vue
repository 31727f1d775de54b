<script setup lang="ts">
import { computed } from 'vue'
import type { RootRef } from '../../analysis/story/refs'
import { rootPhrase } from '../../phrasing/roots'

const { root } = defineProps<{ root: RootRef }>()
const parts = computed(() => rootPhrase(root))
const hasLabel = computed(() => parts.value.some(({ style, text }) => style && text))
</script>

<template>
  <span v-for="({ text, style }, index) in parts" :key="index" :class="{ wordy: hasLabel && !style }">{{
    text
  }}</span>
</template>

<style scoped>
@container page (max-width: 560px) {
  .wordy {
    display: none;
  }
}
</style>
