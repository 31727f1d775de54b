<script setup lang="ts">
import { computed } from 'vue'
import AnswerState from '../components/kit/AnswerState.vue'
import AppSelect from '../components/kit/AppSelect.vue'
import EmptyState from '../components/kit/EmptyState.vue'
import InferredBadge from '../components/kit/InferredBadge.vue'
import PanelCard from '../components/kit/PanelCard.vue'
import SegmentedControl from '../components/kit/SegmentedControl.vue'
import OptimisticRollbackStats from '../components/rollbacks/OptimisticRollbackStats.vue'
import RollbackAnswer from '../components/rollbacks/RollbackAnswer.vue'
import RollbackTable from '../components/rollbacks/RollbackTable.vue'
import { REASON_CLASSES } from '../model/events'
import { useLoggerStore } from '../stores/logger'
import { useRollbacksStore } from '../stores/rollbacks'
import { useTraitsStore } from '../stores/traits'
import { useUrlStore } from '../stores/url'
import { formatCount, nameOf } from '../ui/format'
import { optionsOf, t } from '../ui/i18n'

const store = useRollbacksStore()
const logger = useLoggerStore()
const traits = useTraitsStore()
const url = useUrlStore()

const types = computed(() => {
  const names = new Set(['', store.type, ...(store.summary.data?.types.map(({ type }) => type) ?? [])])
  return [...names].sort().map((value) => ({ value, label: value || t('rollbacks.allTypes') }))
})
const reasons = computed(() =>
  ['', ...REASON_CLASSES].map((value) => ({
    value,
    label: value ? nameOf('reason', value) : t('rollbacks.allReasons'),
  })),
)
</script>

<template>
  <div class="page">
    <AnswerState v-slot="{ data }" :of="store.summary">
      <PanelCard v-if="data.applied === 0" :title="t('rollbacks.list')">
        <EmptyState :not-in-file="logger.imported && !data.recorded" />
      </PanelCard>
      <template v-else>
        <RollbackAnswer :summary="data" />
        <p v-if="traits.all?.inferredUpdates" class="muted small">
          <InferredBadge /> {{ t('rollbacks.inferred') }}
        </p>
        <OptimisticRollbackStats :summary="data" @query="url.showQuery" />
        <PanelCard
          v-if="data.rollbacks > 0"
          :title="t('rollbacks.list')"
          :hint="formatCount(store.list.page.data?.total ?? data.rollbacks)"
          flush
        >
          <template #actions>
            <AppSelect v-model="store.type" class="choice" :label="t('common.type')" :options="types" />
            <AppSelect
              v-model="store.reason"
              class="choice"
              :label="t('rollbacks.reason')"
              :options="reasons"
            />
            <SegmentedControl
              v-model="store.order"
              :label="t('common.order')"
              :options="optionsOf('common', ['newest', 'longest'])"
            />
          </template>
          <AnswerState v-slot="{ data: page }" :of="store.list.page">
            <RollbackTable
              v-if="page.total > 0"
              :source="store.list"
              :with-values="
                data.example?.change?.shownRecorded || page.rows.some(({ change }) => change?.shownRecorded)
              "
            />
            <EmptyState v-else :title="t('common.noMatch')" :hint="t('common.noMatchHint')" />
          </AnswerState>
        </PanelCard>
      </template>
    </AnswerState>
  </div>
</template>

<style scoped>
.choice {
  width: 136px;
}
</style>
