<script setup lang="ts">
import type { InstructionDetail } from '../../analysis/instruction/instruction-detail'
import type { FieldName } from '../../logging/client/query-language'
import { t } from '../../ui/i18n'
import { term } from '../../ui/locations'
import InstructionLink from '../kit/InstructionLink.vue'
import QueryLink from '../kit/QueryLink.vue'
import SourceLink from './SourceLink.vue'

const { detail } = defineProps<{ detail: InstructionDetail }>()
</script>

<template>
  <dl class="small">
    <dt>{{ t('instruction.fact.id') }}</dt>
    <dd class="mono">{{ detail.diagnosis.instruction.id }}</dd>
    <template v-if="detail.parent">
      <dt>{{ t('instruction.fact.parent') }}</dt>
      <dd><InstructionLink :id="detail.parent.id" :type="detail.parent.type" /></dd>
    </template>
    <template v-for="{ name, values, isQueried } in detail.fields" :key="name">
      <dt>{{ t(`instruction.fact.${name}`) }}</dt>
      <dd v-if="isQueried" class="row">
        <QueryLink v-for="value in values" :key="value" :query="term(name as FieldName, value)">{{
          value
        }}</QueryLink>
      </dd>
      <dd v-else>{{ values.join(', ') }}</dd>
    </template>
    <dt>{{ t('instruction.fact.source') }}</dt>
    <dd>
      <SourceLink v-if="detail.source" exact :source="detail.source" />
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
