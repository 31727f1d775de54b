<script setup lang="ts">
import { computed } from 'vue'
import type { NetworkSummary } from '../../analysis/network/network-summary'
import type { RequestKind } from '../../analysis/network/request-list'
import { formatCount, formatPercent } from '../../ui/format'
import { t } from '../../ui/i18n'
import LinkButton from '../kit/LinkButton.vue'

const { summary, withAttempts } = defineProps<{
  summary: NetworkSummary
  imported: boolean
  /** Only a pipeline retries within one request. An app's retry is another request. */
  withAttempts: boolean
}>()
const emit = defineEmits<{ pick: [kind: RequestKind] }>()

interface Figure {
  kind: RequestKind
  label: string
  value: string | false
}

const figures = computed(() => {
  const { reused, newConnections, retried, failed, attempts, leaks, incomplete } = summary
  // Each request in a HAR has exactly one attempt, and that has an end, so counts of attempts say nothing there.
  const traced = attempts > 0 && (retried + leaks + incomplete > 0 || summary.sources.join() !== 'imported')
  const connections = reused + newConnections
  const all: Figure[] = [
    {
      kind: 'reused',
      label: t('network.reuse'),
      value: connections > 0 && formatPercent(reused / connections),
    },
    {
      kind: 'new-connection',
      label: t('network.newConnections'),
      value: connections > 0 && formatCount(newConnections),
    },
    { kind: 'retried', label: t('network.kind.retried'), value: traced && formatCount(retried) },
    { kind: 'failed', label: t('network.kind.failed'), value: formatCount(failed) },
    {
      kind: 'unended',
      label: t(incomplete > 0 ? 'network.outcome.incomplete' : 'network.leaks'),
      value: traced && formatCount(leaks + incomplete),
    },
  ]
  const counts: Partial<Record<RequestKind, number>> = { retried, unended: leaks + incomplete }
  return all.filter(({ kind }) => withAttempts || counts[kind] !== 0)
})
</script>

<template>
  <dl class="row">
    <div v-for="{ kind, label, value } in figures" :key="kind">
      <dt class="muted small">{{ label }}</dt>
      <dd class="num">
        <LinkButton v-if="value" plain :aria-label="`${label}: ${value}`" @click="emit('pick', kind)">{{
          value
        }}</LinkButton>
        <span v-else class="muted small">{{ t(imported ? 'common.notInFile' : 'common.unknown') }}</span>
      </dd>
    </div>
  </dl>
</template>

<style scoped>
dl {
  align-items: start;
  justify-content: space-between;
  gap: var(--space-2) var(--space-4);
}
dd > button {
  font-size: var(--text-xl);
  font-weight: 600;
  letter-spacing: -0.02em;
}
</style>
