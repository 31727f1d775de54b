<script setup lang="ts">
import { computed } from 'vue'
import { useI18n } from 'vue-i18n'
import type { StateChanges } from '../../analysis/instruction/state-changes'
import { formatCount } from '../../ui/format'
import AppBadge from '../kit/AppBadge.vue'
import DiffTable from '../rollbacks/DiffTable.vue'
import DiffValue from '../rollbacks/DiffValue.vue'
import { link } from '../../phrasing/answers'
import { listOf, say } from '../../phrasing/sentence'
import SentenceText from './SentenceText.vue'

const { changes } = defineProps<{ changes: StateChanges }>()
const { t } = useI18n()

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
    <div v-for="{ certainty, note, fields, omitted } in groups" :key="certainty" class="group">
      <p v-if="certainty !== 'observed'" class="small">
        <AppBadge :tone="certainty === 'uncertain' ? 'warning' : undefined">{{
          t(`instruction.state.${certainty}`)
        }}</AppBadge>
        {{ ' ' }}<SentenceText v-if="note" :of="note" />
      </p>
      <DiffTable :aria-label="t(`instruction.state.${certainty}`)">
        <thead>
          <tr>
            <th scope="col">{{ t('rollbacks.diff.field') }}</th>
            <th scope="col">{{ t('rollbacks.diff.before') }}</th>
            <th scope="col">{{ t('instruction.state.after') }}</th>
          </tr>
        </thead>
        <tbody>
          <tr v-for="{ path, before, after } in fields" :key="path">
            <th scope="row" class="mono">{{ path || t('rollbacks.diff.value') }}</th>
            <td><DiffValue :value="before" /></td>
            <td><DiffValue :value="after" tone="new" /></td>
          </tr>
        </tbody>
      </DiffTable>
      <p v-if="omitted > 0" class="muted small">
        {{ t('rollbacks.diff.more', { count: formatCount(omitted) }, omitted) }}
      </p>
    </div>
    <p v-if="changes.incomplete" class="muted small">{{ t('instruction.state.incomplete') }}</p>
  </div>
</template>

<style scoped>
.group {
  display: grid;
  gap: var(--space-2);
}
</style>
