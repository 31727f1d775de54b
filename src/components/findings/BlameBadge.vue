<script setup lang="ts">
import type { Blame } from '../../analysis/story/shown-findings'
import { t } from '../../ui/i18n'
import AppBadge from '../kit/AppBadge.vue'
import { toneOf } from './present'

defineProps<{ blame: Blame }>()
</script>

<template>
  <AppBadge :tone="toneOf(blame.severity)">{{ t(`findings.kind.${blame.kind}`) }}</AppBadge>
</template>
