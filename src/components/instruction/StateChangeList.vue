<script setup lang="ts">
import { computed } from 'vue'
import type { StateChanges } from '../../analysis/instruction/state-changes'
import { t } from '../../ui/i18n'
import AppBadge from '../kit/AppBadge.vue'
import DiffTable from '../rollbacks/DiffTable.vue'
import { link } from '../../phrasing/answers'
import { listOf, say } from '../../phrasing/sentence'
import SentenceText from './SentenceText.vue'

const { changes } = defineProps<{ changes: StateChanges }>()

const groups = computed(() => {
  const { own, inferred, uncertain, otherOwners } = changes
  const others = listOf(otherOwners.map(link))
  return [
    own && {
      ...own,
      certainty: inferred ? 'inferred' : 'observed',
      note: inferred && say('instruction.state.inferredNote'),
    },
    uncertain && {
      ...uncertain,
      certainty: 'uncertain',
      note: others.length > 0 && say('instruction.state.uncertainNote', { others }),
    },
  ].filter((group) => group !== null)
})
</script>

<template>
  <div class="stack">
    <div v-for="{ certainty, note, fields, omitted } in groups" :key="certainty" class="stack tight">
      <p v-if="certainty !== 'observed'" class="small">
        <AppBadge :tone="certainty === 'uncertain' ? 'warning' : undefined">{{
          t(`instruction.state.${certainty}`)
        }}</AppBadge>
        {{ ' ' }}<SentenceText v-if="note" :of="note" />
      </p>
      <DiffTable
        :label="t(`instruction.state.${certainty}`)"
        :fields="fields"
        :sides="[
          { key: 'before', label: t('rollbacks.diff.before') },
          { key: 'after', label: t('instruction.state.after'), tone: 'new' },
        ]"
        :omitted="omitted"
      />
    </div>
    <p v-if="changes.incomplete" class="muted small">{{ t('instruction.state.incomplete') }}</p>
  </div>
</template>
