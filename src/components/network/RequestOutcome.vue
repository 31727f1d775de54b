<script setup lang="ts">
import type { RequestFate } from '../../recording/request-fate'
import { t } from '../../ui/i18n'
import AppIcon from '../kit/AppIcon.vue'
import type { IconName } from '../kit/icons'

defineProps<{ outcome: RequestFate; status?: number | null }>()

const LOOKS: Record<RequestFate, [IconName, string]> = {
  completed: ['check', 'success'],
  failed: ['close', 'danger'],
  cancelled: ['ban', 'text-muted'],
  open: ['clock', 'accent'],
  opaque: ['help', 'text-muted'],
  interrupted: ['ban', 'text-muted'],
  leak: ['warning', 'warning'],
  incomplete: ['help', 'text-muted'],
}
</script>

<template>
  <span class="outcome small num" :style="{ color: `var(--${LOOKS[outcome][1]})` }">
    <AppIcon :name="LOOKS[outcome][0]" :size="12" />
    {{ status && status > 0 ? status : t(`network.outcome.${outcome}`) }}
  </span>
</template>

<style scoped>
.outcome {
  display: inline-flex;
  flex: none;
  align-items: center;
  gap: var(--space-1);
}
</style>
