<script setup lang="ts">
import CheckList from '../components/findings/CheckList.vue'
import FindingCard from '../components/findings/FindingCard.vue'
import CoverageNotice from '../components/findings/CoverageNotice.vue'
import SentenceText from '../components/instruction/SentenceText.vue'
import AnswerState from '../components/kit/AnswerState.vue'
import EmptyState from '../components/kit/EmptyState.vue'
import LeadAnswer from '../components/kit/LeadAnswer.vue'
import PanelCard from '../components/kit/PanelCard.vue'
import { useFindingsStore } from '../stores/findings'
import { useLoggerStore } from '../stores/logger'
import { useTraitsStore } from '../stores/traits'
import { counted, t } from '../ui/i18n'
import { doubtSentence, verdictSentence } from '../phrasing/findings'
import { textOf } from '../phrasing/sentence'

const logger = useLoggerStore()
const traits = useTraitsStore()
const store = useFindingsStore()
</script>

<template>
  <div class="page">
    <AnswerState v-slot="{ data }" :of="store.report">
      <EmptyState v-if="data.instructions + data.total === 0 && !traits.all?.roots" />
      <template v-else>
        <LeadAnswer>
          {{ textOf(verdictSentence(data)) }}
          <template v-if="data.verdict.doubts.length > 0" #detail>
            <span v-for="(doubt, index) in data.verdict.doubts" :key="index">
              <SentenceText :of="doubtSentence(doubt)" />
            </span>
          </template>
          <template
            v-else-if="data.total === 0 && logger.imported && data.checks.some(({ ran }) => ran === 'no')"
            #detail
          >
            {{ t('findings.moreFromApp') }}
          </template>
        </LeadAnswer>
        <!-- A proof rests on replays, so what watching could not see casts no doubt on it. -->
        <CoverageNotice
          v-if="traits.all && !(data.total > 0 && data.groups.every(({ variant }) => variant === 'proved'))"
          :coverage="traits.all.coverage"
        />
        <div v-if="data.total > 0" :key="store.scope" class="stack">
          <FindingCard
            v-for="(group, index) in store.groups"
            :key="group.key"
            :group="group"
            :unfolded="store.chosen.group === undefined && store.groups[index - 1]?.kind !== group.kind"
            :chosen="store.chosen.group === group.key ? store.chosen : undefined"
            @choose="store.choose(group.key, $event)"
          />
          <p v-if="data.omitted > 0" class="muted">
            {{ counted('findings.omitted', data.omitted) }}
          </p>
        </div>
        <PanelCard :title="t('findings.checks')" :hint="t('findings.checksHint')" flush>
          <CheckList
            :checks="data.checks"
            :groups="store.groups"
            :pending="data.pending > 0"
            :pipeline="traits.pipeline"
          />
        </PanelCard>
      </template>
    </AnswerState>
  </div>
</template>
