<script setup lang="ts">
import { nameOf } from '../../ui/format'
import { t } from '../../ui/i18n'
import { statusColor } from '../../ui/theme'
import AppIcon from './AppIcon.vue'
import StatusIcon from './StatusIcon.vue'

defineProps<{ status: string; rolledBack?: boolean }>()
</script>

<template>
  <span v-if="rolledBack && status === 'committed'" class="status danger">
    <StatusIcon :status="status" rolled-back />{{ t('common.rolledBack') }}
  </span>
  <span v-else class="status" :style="{ color: statusColor(status) }">
    <StatusIcon :status="status" />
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
