<script setup lang="ts">
import { useI18n } from 'vue-i18n'
import type { ShownFinding } from '../../analysis/story/shown-findings'
import PanelCard from '../kit/PanelCard.vue'
import FindingLines from './FindingLines.vue'

defineProps<{ findings: readonly ShownFinding[] }>()
const { t } = useI18n()
</script>

<template>
  <PanelCard v-if="findings.length > 0" :title="t('common.nav.findings')" flush>
    <FindingLines :findings="findings" />
  </PanelCard>
</template>
