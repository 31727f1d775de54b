<script setup lang="ts">
import type { ShownFinding } from '../../analysis/story/shown-findings'
import { t } from '../../ui/i18n'
import PanelCard from '../kit/PanelCard.vue'
import FindingLines from './FindingLines.vue'

defineProps<{ findings: readonly ShownFinding[] }>()
</script>

<template>
  <PanelCard v-if="findings.length > 0" :title="t('common.nav.findings')" flush>
    <FindingLines :findings="findings" />
  </PanelCard>
</template>
