<script setup lang="ts">
import { useI18n } from 'vue-i18n'
import CheckList from '../components/findings/CheckList.vue'
import FindingCard from '../components/findings/FindingCard.vue'
import { leadOf } from '../components/findings/wording'
import AnswerState from '../components/kit/AnswerState.vue'
import EmptyState from '../components/kit/EmptyState.vue'
import LeadAnswer from '../components/kit/LeadAnswer.vue'
import PanelCard from '../components/kit/PanelCard.vue'
import { useFindingsStore } from '../stores/findings'
import { formatCount } from '../ui/format'

const { t } = useI18n()
const store = useFindingsStore()
</script>

<template>
  <div class="page findings">
    <AnswerState v-slot="{ data }" :of="store.report">
      <EmptyState v-if="data.instructions === 0" />
      <template v-else>
        <LeadAnswer>{{ leadOf(data) }}</LeadAnswer>
        <div :key="store.scope" class="stack span-8">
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
          <EmptyState
            v-if="data.total === 0"
            class="nothing"
            :title="t('findings.nothing')"
            :hint="t('findings.nothingHint')"
          />
        </div>
        <PanelCard class="span-4 checks" :title="t('findings.checks')" :hint="t('findings.checksHint')" flush>
          <CheckList :checks="data.checks" />
        </PanelCard>
      </template>
    </AnswerState>
  </div>
</template>

<style scoped>
.findings {
  max-width: 1320px;
}
.stack:has(.nothing) {
  align-content: stretch;
}
.nothing {
  border: 1px dashed var(--border-strong);
  border-radius: var(--radius-lg);
}
.checks {
  align-self: start;
}
</style>
