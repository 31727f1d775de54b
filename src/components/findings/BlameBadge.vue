<script setup lang="ts">
import { useI18n } from 'vue-i18n'
import type { Blame } from '../../analysis/story/shown-findings'
import AppBadge from '../kit/AppBadge.vue'
import { toneOf } from './present'

defineProps<{ blame: Blame }>()
const { t } = useI18n()
</script>

<template>
  <AppBadge :tone="toneOf(blame.severity)">{{ t(`findings.kind.${blame.kind}`) }}</AppBadge>
</template>
