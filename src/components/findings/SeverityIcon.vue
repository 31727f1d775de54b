<script setup lang="ts">
import { useI18n } from 'vue-i18n'
import type { Severity } from '../../checks/finding'
import AppIcon from '../kit/AppIcon.vue'
import { toneOf } from './present'

defineProps<{ severity: Severity }>()
const { t } = useI18n()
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
