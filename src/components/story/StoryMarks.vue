<script setup lang="ts">
import { useI18n } from 'vue-i18n'
import type { StorySummary } from '../../logging/analysis/story/story'
import AppBadge from '../kit/AppBadge.vue'

/** What is not as it should be in a story, if anything. */
defineProps<{ story: StorySummary }>()
const { t } = useI18n()
</script>

<template>
  <AppBadge v-if="story.rolledBack" tone="danger">{{ t('common.rolledBack') }}</AppBadge>
  <AppBadge v-else-if="story.failed > 0" tone="danger">{{ t('common.status.failed') }}</AppBadge>
  <AppBadge v-else-if="story.open" tone="accent">{{ t('story.unfinished') }}</AppBadge>
</template>
