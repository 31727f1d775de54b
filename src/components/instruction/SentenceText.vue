<script setup lang="ts">
import { RouterLink, useRoute } from 'vue-router'
import { storyLocation } from '../../ui/locations'
import InstructionLink from '../kit/InstructionLink.vue'
import PlaceLink from '../kit/PlaceLink.vue'
import QueryLink from '../kit/QueryLink.vue'
import type { Sentence } from '../../phrasing/sentence'

/** `plain` makes no links, for a sentence that is inside one. */
defineProps<{ of: Sentence; plain?: boolean }>()
const route = useRoute()
</script>

<template>
  <template v-for="({ text, style, instruction, query, root, place }, index) in of" :key="index">
    <code v-if="plain && (instruction ?? query ?? root ?? place) !== undefined">{{ text }}</code>
    <RouterLink v-else-if="root !== undefined" :to="storyLocation(route.query, root)">{{ text }}</RouterLink>
    <PlaceLink v-else-if="place !== undefined" :id="place">{{ text }}</PlaceLink>
    <InstructionLink v-else-if="instruction !== undefined" :id="instruction" :type="text" />
    <QueryLink v-else-if="query !== undefined" :query="query">{{ text }}</QueryLink>
    <strong v-else-if="style === 'figure'" class="num">{{ text }}</strong>
    <code v-else-if="style === 'code'">{{ text }}</code>
    <template v-else>{{ text }}</template>
  </template>
</template>

<style scoped>
code {
  padding: 1px 4px;
  border-radius: 4px;
  background: var(--surface-sunken);
  font-size: 0.88em;
  box-decoration-break: clone;
}
</style>
