<script setup lang="ts">
import { computed } from 'vue'
import { I18nT } from 'vue-i18n'
import type { ConflictSummary } from '../../analysis/conflicts/conflict-summary'
import type { WaitFilter } from '../../analysis/conflicts/conflict-waits'
import { formatCount, formatDuration, formatPercent, shownName } from '../../ui/format'
import { counted, t } from '../../ui/i18n'
import InstructionLink from '../kit/InstructionLink.vue'
import LeadAnswer from '../kit/LeadAnswer.vue'
import LinkButton from '../kit/LinkButton.vue'

const { summary } = defineProps<{ summary: ConflictSummary }>()
const emit = defineEmits<{ pick: [filter: WaitFilter] }>()
const top = computed(() => summary.ranking[0])
</script>

<template>
  <LeadAnswer>
    <I18nT
      :keypath="top.average === null ? 'conflicts.answer.topUntimed' : 'conflicts.answer.top'"
      :plural="summary.conflicts"
      scope="global"
    >
      <template #resource>
        <LinkButton @click="emit('pick', { resource: top.resource })">{{
          shownName(top.resource)
        }}</LinkButton>
      </template>
      <template #part>{{ formatCount(top.count) }}</template>
      <template #all>{{ formatCount(summary.conflicts) }}</template>
      <template #share>{{ formatPercent(top.count / summary.conflicts) }}</template>
      <template #wait>{{ formatDuration(top.average) }}</template>
    </I18nT>
    <template #detail>
      <span v-if="summary.usualPair">{{ t('conflicts.answer.pair', summary.usualPair) }}</span>
      <I18nT
        v-if="summary.longest"
        tag="span"
        :keypath="summary.longest.root ? 'conflicts.answer.longestWithRoot' : 'conflicts.answer.longest'"
        scope="global"
      >
        <template #time>{{ formatDuration(summary.longest.time) }}</template>
        <template #waiter><InstructionLink v-bind="summary.longest.waiter" /></template>
        <template #root
          ><InstructionLink v-if="summary.longest.root" v-bind="summary.longest.root"
        /></template>
      </I18nT>
      <span v-if="summary.inferred > 0">{{ counted('conflicts.answer.inferred', summary.inferred) }}</span>
    </template>
  </LeadAnswer>
</template>
