<script setup lang="ts">
import { useI18n } from 'vue-i18n'
import AppBadge from '../kit/AppBadge.vue'

const { t } = useI18n()
</script>

<template>
  <AppBadge :title="t('story.finding.outdatedHint')">{{ t('story.finding.outdated') }}</AppBadge>
</template>
