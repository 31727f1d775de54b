<script setup lang="ts">
import { t } from '../../ui/i18n'
</script>

<template>
  <div class="answer" role="group" :aria-label="t('common.answer')">
    <p class="lead"><slot /></p>
    <p v-if="$slots.detail" class="muted detail"><slot name="detail" /></p>
  </div>
</template>

<style scoped>
.answer {
  display: grid;
  gap: 2px;
  padding-bottom: var(--space-1);
  overflow-wrap: anywhere;
}
.detail > :deep(span:not(:last-child))::after {
  content: ' ';
}
</style>
