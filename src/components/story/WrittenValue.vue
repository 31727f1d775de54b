<script setup lang="ts">
import type { WriteLine } from '../../analysis/story/refs'
import { t } from '../../ui/i18n'

/** A write in one line. Of a large value, whose start would say nothing, it shows the first field that changed. */
const LONGEST_WHOLE = 60

defineProps<{ write: WriteLine }>()
</script>

<template>
  <span class="mono truncate" :class="{ muted: write.unchanged }" :title="write.after">
    <template v-if="write.after.length > LONGEST_WHOLE && write.changes.length === 1">
      <span class="muted">{{ write.changes[0].path }}:</span>
      {{ write.changes[0].after ?? t('rollbacks.diff.absent') }}
    </template>
    <template v-else>{{ write.after }}</template>
  </span>
</template>
