<script setup lang="ts">
import { nameOf } from '../../ui/format'
import { reasonColor } from '../../ui/theme'

defineProps<{ reason: string }>()
</script>

<template>
  <span
    ><span class="swatch" :style="{ background: reasonColor(reason) }" />{{ nameOf('reason', reason) }}</span
  >
</template>

<style scoped>
.swatch {
  margin-right: 6px;
}
</style>
