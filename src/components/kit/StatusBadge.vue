<script setup lang="ts">
import { useI18n } from 'vue-i18n'
import { nameOf } from '../../ui/format'
import { statusColor } from '../../ui/theme'
import AppIcon from './AppIcon.vue'
import type { IconName } from './icons'

defineProps<{ status: string; rolledBack?: boolean }>()
const { t } = useI18n()
const icons = new Map<string, IconName>([
  ['committed', 'check'],
  ['failed', 'close'],
  ['cancelled', 'ban'],
  ['interrupted', 'warning'],
])
</script>

<template>
  <span v-if="rolledBack && status === 'committed'" class="status danger">
    <AppIcon name="undo" :size="12" />{{ t('common.rolledBack') }}
  </span>
  <span v-else class="status" :style="{ color: statusColor(status) }">
    <AppIcon :name="icons.get(status) ?? 'clock'" :size="12" />
    {{ nameOf('status', status) }}
    <span v-if="rolledBack" role="img" :aria-label="t('common.rolledBack')" :title="t('common.rolledBack')">
      <AppIcon name="undo" :size="12" />
    </span>
  </span>
</template>

<style scoped>
.status {
  display: inline-flex;
  align-items: center;
  gap: var(--space-1);
  font-size: var(--text-sm);
  vertical-align: -1px;
  white-space: nowrap;
}
.status > span {
  display: flex;
}
</style>
