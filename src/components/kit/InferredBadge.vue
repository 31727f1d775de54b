<script setup lang="ts">
import { useI18n } from 'vue-i18n'
import AppBadge from './AppBadge.vue'

const { t } = useI18n()
</script>

<template>
  <AppBadge :title="t('findings.inferredHint')">{{ t('findings.inferred') }}</AppBadge>
</template>
