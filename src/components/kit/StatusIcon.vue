<script setup lang="ts">
import { statusColor } from '../../ui/theme'
import AppIcon from './AppIcon.vue'
import type { IconName } from './icons'

const ICON_OF_STATUS = new Map<string, IconName>([
  ['committed', 'check'],
  ['failed', 'close'],
  ['cancelled', 'ban'],
  ['interrupted', 'warning'],
])

/** What was committed and then rolled back shows as the latter. */
defineProps<{ status: string; rolledBack?: boolean }>()
</script>

<template>
  <AppIcon v-if="rolledBack && status === 'committed'" class="danger" name="undo" :size="12" />
  <AppIcon
    v-else
    :name="ICON_OF_STATUS.get(status) ?? 'clock'"
    :size="12"
    :style="{ color: statusColor(status) }"
  />
</template>
