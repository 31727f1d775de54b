<script setup lang="ts">
import { computed } from 'vue'
import AppNotice from '../../components/kit/AppNotice.vue'
import type { ForwardingStatus } from '../../logging/client/types'
import { formatCount } from '../../ui/format'
import { t } from '../../ui/i18n'

const { status } = defineProps<{ status: ForwardingStatus }>()

const counts = computed(() => [
  ...(['sent', 'queued', 'dropped', 'rejectedSpans'] as const),
  ...(status.resent > 0 ? (['resent'] as const) : []),
])
</script>

<template>
  <dl class="row counts">
    <div v-for="name in counts" :key="name">
      <dt class="small muted">{{ t(`forwarding.count.${name}`) }}</dt>
      <dd class="num">{{ formatCount(status[name]) }}</dd>
    </div>
  </dl>
  <AppNotice v-if="status.problem" tone="warning">
    {{ t(`forwarding.problem.${status.problem.kind}`, status.problem) }}
  </AppNotice>
</template>

<style scoped>
.counts {
  gap: var(--space-2) var(--space-5);
}
dd {
  font-size: var(--text-lg);
}
</style>
