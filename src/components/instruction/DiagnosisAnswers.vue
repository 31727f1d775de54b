<script setup lang="ts">
import { computed, useId } from 'vue'
import type { Diagnosis } from '../../analysis/instruction/diagnosis'
import { t } from '../../ui/i18n'
import AppIcon from '../kit/AppIcon.vue'
import { answersOf } from '../../phrasing/answers'
import InstructionBars from './InstructionBars.vue'
import SentenceText from './SentenceText.vue'

const { diagnosis } = defineProps<{ diagnosis: Diagnosis }>()
const id = useId()
const answers = computed(() => answersOf(diagnosis))
</script>

<template>
  <div class="card answers">
    <section v-for="({ question, text }, rank) in answers" :key="question" :aria-labelledby="id + question">
      <h2 :id="id + question" class="muted small">{{ t(`instruction.question.${question}`) }}</h2>
      <p :class="{ lead: rank === 0 }"><SentenceText :of="text" /></p>
      <InstructionBars
        v-if="question === 'blocked' && diagnosis.blocking.root"
        class="chain"
        :label="t('instruction.chain')"
        :bars="diagnosis.blocking.chain.toReversed()"
        :current="diagnosis.instruction.id"
        :root="diagnosis.blocking.root.id"
        :skipped="diagnosis.blocking.skipped"
      />
    </section>
    <ul v-if="diagnosis.caveats.length > 0" class="muted small">
      <li v-for="caveat in diagnosis.caveats" :key="caveat">
        <AppIcon name="info" />{{ t(`instruction.caveat.${caveat}`) }}
      </li>
    </ul>
  </div>
</template>

<style scoped>
.answers > * {
  padding: var(--space-3) var(--space-4);
}
.answers > * + * {
  border-top: 1px solid var(--border);
}
p {
  max-width: 88ch;
  margin-top: 2px;
  line-height: 1.55;
  overflow-wrap: anywhere;
}
.chain {
  margin-top: var(--space-2);
}
li {
  display: flex;
  gap: var(--space-2);
}
li > svg {
  margin-top: 2px;
}
</style>
