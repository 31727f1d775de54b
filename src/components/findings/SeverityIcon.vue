<script setup lang="ts">
import type { Severity } from '../../checks/finding'
import { t } from '../../ui/i18n'
import AppIcon from '../kit/AppIcon.vue'
import { toneOf } from './present'

defineProps<{ severity: Severity }>()
</script>

<template>
  <span
    role="img"
    :aria-label="t(`story.finding.severity.${severity}`)"
    :style="{ color: `var(--${toneOf(severity)})` }"
  >
    <AppIcon :name="severity" />
  </span>
</template>
