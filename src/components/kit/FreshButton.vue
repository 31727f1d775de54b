<script setup lang="ts">
import { counted } from '../../ui/i18n'
import AppButton from './AppButton.vue'

/** "N new", floating over rows that are held still. */
defineProps<{ count: number }>()
</script>

<template>
  <AppButton class="floating" variant="primary">{{ counted('common.fresh', count) }}</AppButton>
</template>

<style scoped>
.button.floating {
  position: absolute;
  z-index: 2;
  left: 50%;
  border-radius: 14px;
  box-shadow: var(--shadow);
  translate: -50%;
}
</style>
