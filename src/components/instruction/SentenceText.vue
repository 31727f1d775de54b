<script setup lang="ts">
import InstructionLink from '../kit/InstructionLink.vue'
import QueryLink from '../kit/QueryLink.vue'
import type { Sentence } from '../../wording/sentence'

defineProps<{ of: Sentence }>()
</script>

<template>
  <template v-for="({ text, style, instruction, query }, index) in of" :key="index">
    <InstructionLink v-if="instruction !== undefined" :id="instruction" :type="text" />
    <QueryLink v-else-if="query !== undefined" :query="query">{{ text }}</QueryLink>
    <strong v-else-if="style === 'figure'" class="num">{{ text }}</strong>
    <code v-else-if="style === 'code'">{{ text }}</code>
    <template v-else>{{ text }}</template>
  </template>
</template>

<style scoped>
strong {
  font-weight: 600;
}
code {
  padding: 1px 4px;
  border-radius: 4px;
  background: var(--surface-sunken);
  font-size: 0.88em;
  box-decoration-break: clone;
}
</style>
