<script setup lang="ts">
import { t } from '../../ui/i18n'
import AppBadge from './AppBadge.vue'
</script>

<template>
  <AppBadge :title="t('findings.inferredHint')">{{ t('findings.inferred') }}</AppBadge>
</template>
