<script setup lang="ts">
import { computed } from 'vue'
import { useI18n } from 'vue-i18n'
import AppNotice from '../../components/kit/AppNotice.vue'
import type { ForwardingStatus } from '../../logging/client/types'
import { formatCount } from '../../ui/format'

const { status } = defineProps<{ status: ForwardingStatus }>()
const { t } = useI18n()

const counts = computed(() => [
  ...(['sent', 'queued', 'dropped', 'rejectedSpans'] as const),
  ...(status.resent > 0 ? (['resent'] as const) : []),
])
</script>

<template>
  <dl class="counts">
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
  display: flex;
  flex-wrap: wrap;
  gap: var(--space-2) var(--space-5);
  margin: 0;
}
dd {
  margin: 0;
  font-size: var(--text-lg);
}
</style>
