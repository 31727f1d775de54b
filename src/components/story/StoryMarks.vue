<script setup lang="ts">
import type { Blame } from '../../analysis/story/shown-findings'
import type { StorySummary } from '../../analysis/story/story'
import { counted, t } from '../../ui/i18n'
import BlameBadge from '../findings/BlameBadge.vue'
import AppBadge from '../kit/AppBadge.vue'

defineProps<{ story: StorySummary; blame?: Blame }>()
</script>

<template>
  <BlameBadge v-if="blame" :blame="blame" />
  <AppBadge v-else-if="story.rolledBack" tone="danger">{{ t('common.rolledBack') }}</AppBadge>
  <AppBadge v-else-if="story.failed > 0" tone="danger">{{ t('common.status.failed') }}</AppBadge>
  <AppBadge v-else-if="story.open" tone="accent">{{ t('story.unfinished') }}</AppBadge>
  <span v-if="story.times > 1" class="muted small num" :title="t('story.list.folded')">{{
    counted('findings.times', story.times)
  }}</span>
</template>
