<script setup lang="ts">
import { t } from '../../ui/i18n'
import AppBadge from '../kit/AppBadge.vue'
</script>

<template>
  <AppBadge :title="t('story.finding.outdatedHint')">{{ t('story.finding.outdated') }}</AppBadge>
</template>
