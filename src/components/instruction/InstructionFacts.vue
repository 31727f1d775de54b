<script setup lang="ts">
import { computed } from 'vue'
import { useI18n } from 'vue-i18n'
import type { InstructionDetail } from '../../logging/analysis/instruction/instruction-detail'
import { term } from '../../ui/locations'
import InstructionLink from '../kit/InstructionLink.vue'
import QueryLink from '../kit/QueryLink.vue'
import SourceLink from './SourceLink.vue'

const { detail } = defineProps<{ detail: InstructionDetail }>()
const { t } = useI18n()

const searchable = computed(() => {
  const values = {
    origin: detail.origin === null ? [] : [detail.origin],
    resource: detail.resources,
    tag: detail.tags,
  }
  return (['origin', 'resource', 'tag'] as const)
    .map((field) => [field, values[field]] as const)
    .filter(([, list]) => list.length > 0)
})
</script>

<template>
  <dl class="small">
    <dt>{{ t('instruction.fact.id') }}</dt>
    <dd class="mono">{{ detail.diagnosis.instruction.id }}</dd>
    <template v-if="detail.parent">
      <dt>{{ t('instruction.fact.parent') }}</dt>
      <dd><InstructionLink :id="detail.parent.id" :type="detail.parent.type" /></dd>
    </template>
    <template v-for="[field, values] in searchable" :key="field">
      <dt>{{ t(`instruction.fact.${field}`) }}</dt>
      <dd class="row">
        <QueryLink v-for="value in values" :key="value" :query="term(field, value)">{{ value }}</QueryLink>
      </dd>
    </template>
    <template v-if="detail.priority">
      <dt>{{ t('instruction.fact.priority') }}</dt>
      <dd>{{ detail.priority }}</dd>
    </template>
    <dt>{{ t('instruction.fact.source') }}</dt>
    <dd>
      <SourceLink v-if="detail.source" :source="detail.source" />
      <span v-else class="muted">{{ t('instruction.notRecorded') }}</span>
    </dd>
  </dl>
</template>

<style scoped>
dl {
  display: grid;
  grid-template-columns: 84px minmax(0, 1fr);
  align-items: baseline;
  gap: var(--space-2);
}
dt {
  color: var(--text-muted);
}
dd {
  overflow-wrap: anywhere;
}
</style>
