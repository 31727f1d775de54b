<script setup lang="ts">
import type { FigureDifference } from '../../analysis/compare/differences'
import { t } from '../../ui/i18n'
import AppBadge from '../kit/AppBadge.vue'
import AppIcon from '../kit/AppIcon.vue'
import { changeOf, formatChange, type Unit } from './figures'

const TONES: Partial<Record<string, 'success' | 'danger'>> = { better: 'success', worse: 'danger' }

/** A change that is beyond noise. With no unit, its verdict is the text beside the arrow. */
defineProps<{ difference: FigureDifference; unit?: Unit }>()
</script>

<template>
  <AppBadge class="num" :tone="TONES[difference.verdict] ?? 'warning'">
    <AppIcon :name="(changeOf(difference) ?? 0) < 0 ? 'arrow-down' : 'arrow-up'" :size="11" />
    <span :class="{ 'visually-hidden': unit }">{{ t(`compare.mark.${difference.verdict}`) }}</span>
    {{ unit && formatChange(difference, unit) }}
  </AppBadge>
</template>
