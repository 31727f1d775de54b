<script setup lang="ts">
import { useI18n } from 'vue-i18n'
import CheckList from '../components/findings/CheckList.vue'
import FindingCard from '../components/findings/FindingCard.vue'
import { isUnchecked, leadOf } from '../components/findings/present'
import AnswerState from '../components/kit/AnswerState.vue'
import EmptyState from '../components/kit/EmptyState.vue'
import LeadAnswer from '../components/kit/LeadAnswer.vue'
import PanelCard from '../components/kit/PanelCard.vue'
import { useFindingsStore } from '../stores/findings'
import { useLoggerStore } from '../stores/logger'
import { formatCount } from '../ui/format'

const { t } = useI18n()
const logger = useLoggerStore()
const store = useFindingsStore()
</script>

<template>
  <div class="page">
    <AnswerState v-slot="{ data }" :of="store.report">
      <EmptyState v-if="data.instructions === 0" />
      <template v-else>
        <LeadAnswer>
          {{ leadOf(data) }}
          <template v-if="data.total === 0 && data.checks.some(isUnchecked)" #detail>
            {{ t(logger.imported ? 'findings.moreFromApp' : 'findings.moreFromPipeline') }}
          </template>
        </LeadAnswer>
        <div v-if="data.total > 0" :key="store.scope" class="stack span-8">
          <FindingCard
            v-for="(group, index) in store.groups"
            :key="group.key"
            :group="group"
            :unfolded="store.groups[index - 1]?.kind !== group.kind"
            :chosen="store.chosen.group === group.key ? store.chosen : undefined"
            @choose="store.choose(group.key, $event)"
          />
          <p v-if="data.omitted > 0" class="muted">
            {{ t('findings.omitted', { count: formatCount(data.omitted) }) }}
          </p>
        </div>
        <PanelCard
          class="checks"
          :class="{ 'span-4': data.total > 0 }"
          :title="t('findings.checks')"
          :hint="t('findings.checksHint')"
          flush
        >
          <CheckList :checks="data.checks" :groups="store.groups" />
        </PanelCard>
      </template>
    </AnswerState>
  </div>
</template>

<style scoped>
@container page (min-width: 860px) and (min-height: 560px) {
  .checks {
    position: sticky;
    top: var(--space-4);
    align-self: start;
  }
}
</style>
