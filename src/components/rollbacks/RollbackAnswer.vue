<script setup lang="ts">
import { computed } from 'vue'
import { I18nT } from 'vue-i18n'
import type { RollbackSummary } from '../../analysis/rollbacks/rollback-summary'
import { formatCount, formatDuration, formatPercent, nameOf } from '../../ui/format'
import { t } from '../../ui/i18n'
import LeadAnswer from '../kit/LeadAnswer.vue'
import QueryLink from '../kit/QueryLink.vue'
import { APPLIED, rolledBack } from './queries'

const { summary } = defineProps<{ summary: RollbackSummary }>()
const top = computed(() => summary.types[0])
const cause = computed(() => top.value.reasons[0])
</script>

<template>
  <LeadAnswer v-if="summary.rollbacks === 0">
    <I18nT keypath="rollbacks.answer.none" :plural="summary.applied" scope="global">
      <template #applied
        ><QueryLink :query="APPLIED">{{ formatCount(summary.applied) }}</QueryLink></template
      >
    </I18nT>
  </LeadAnswer>
  <LeadAnswer v-else>
    <I18nT keypath="rollbacks.answer.top" :plural="top.applied" scope="global">
      <template #type
        ><QueryLink :query="rolledBack(top)">{{ top.type }}</QueryLink></template
      >
      <template #rollbacks>{{ formatCount(top.rollbacks) }}</template>
      <template #applied>{{ formatCount(top.applied) }}</template>
      <template #rate>{{ formatPercent(top.rollbacks / top.applied) }}</template>
      <template #reason>
        <QueryLink :query="rolledBack({ ...top, ...cause })">{{ nameOf('reason', cause.reason) }}</QueryLink>
      </template>
      <template #share>{{ formatPercent(cause.count / top.rollbacks) }}</template>
    </I18nT>
    <template #detail>
      <I18nT tag="span" keypath="rollbacks.answer.all" :plural="summary.applied" scope="global">
        <template #rollbacks
          ><QueryLink :query="rolledBack()">{{ formatCount(summary.rollbacks) }}</QueryLink></template
        >
        <template #applied
          ><QueryLink :query="APPLIED">{{ formatCount(summary.applied) }}</QueryLink></template
        >
        <template #rate>{{ formatPercent(summary.rollbacks / summary.applied) }}</template>
      </I18nT>
      <span v-if="summary.wrongFor">{{
        t('rollbacks.answer.wrongFor', {
          median: formatDuration(summary.wrongFor.p50),
          longest: formatDuration(summary.wrongFor.max),
        })
      }}</span>
    </template>
  </LeadAnswer>
</template>
