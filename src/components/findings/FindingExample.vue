<script setup lang="ts">
import { computed } from 'vue'
import { I18nT, useI18n } from 'vue-i18n'
import type { Variant } from '../../logging/analysis/findings/finding'
import type { Example } from '../../logging/analysis/findings/report'
import { term } from '../../ui/locations'
import InstructionLink from '../kit/InstructionLink.vue'
import QueryLink from '../kit/QueryLink.vue'
import FindingEvidence from './FindingEvidence.vue'
import { formatFacts } from './present'

/** What happened once, the evidence, and the change that would fix it. */
const { variant, example } = defineProps<{ variant: Variant; example: Example }>()
const { t } = useI18n()

const facts = computed(() => formatFacts(example))
/** Every second piece was between backticks. */
const remedy = computed(() => t(`findings.remedy.${variant}`).split('`'))
</script>

<template>
  <div class="stack">
    <I18nT :keypath="`findings.sentence.${variant}`" tag="p" scope="global" class="sentence">
      <template v-for="(text, name) in facts" :key="name" #[name]>
        <InstructionLink v-if="name === 'first'" :id="example.id">{{ text }}</InstructionLink>
        <InstructionLink v-else-if="name === 'second'" :id="example.lanes[1].id">{{ text }}</InstructionLink>
        <QueryLink v-else-if="name === 'resource'" :query="term('resource', text)">{{ text }}</QueryLink>
        <strong v-else>{{ text }}</strong>
      </template>
    </I18nT>
    <FindingEvidence :example="example" />
    <p class="remedy">
      <strong>{{ t('findings.fix') }}</strong>
      <span>
        <component :is="index % 2 ? 'code' : 'span'" v-for="(piece, index) in remedy" :key="index">{{
          piece
        }}</component>
      </span>
    </p>
  </div>
</template>

<style scoped>
.sentence {
  font-size: 14px;
  overflow-wrap: anywhere;
}
strong {
  font-weight: 600;
}
.remedy {
  display: flex;
  gap: var(--space-3);
  padding: var(--space-2) var(--space-3);
  border-radius: var(--radius);
  background: var(--success-soft);
}
.remedy strong {
  flex: none;
  color: var(--success);
}
code {
  padding: 1px 4px;
  border-radius: 4px;
  background: var(--surface);
  white-space: nowrap;
}
</style>
