<script setup lang="ts">
import { useI18n } from 'vue-i18n'
import { RouterLink, useRoute } from 'vue-router'
import type { ValueNode } from '../../logging/analysis/instruction/value-tree'
import type { WriteLine } from '../../logging/analysis/story/refs'
import { sharedParameters } from '../../ui/locations'
import { whoWrote } from '../../wording/story'
import SentenceText from '../instruction/SentenceText.vue'
import SourceLink from '../instruction/SourceLink.vue'
import ValueTree from '../instruction/ValueTree.vue'
import AppBadge from '../kit/AppBadge.vue'
import InferredBadge from '../kit/InferredBadge.vue'
import PanelCard from '../kit/PanelCard.vue'
import SourceLines from '../story/SourceLines.vue'

/** One write: who made it, where, and both values in full. */
defineProps<{ write: WriteLine; values: readonly ValueNode[] }>()
const { t } = useI18n()
const route = useRoute()
</script>

<template>
  <PanelCard :title="t('story.race.history')">
    <template #actions>
      <RouterLink :to="{ name: 'timeline', query: { ...sharedParameters(route.query), at: write.time } }">{{
        t('story.state.travel')
      }}</RouterLink>
    </template>
    <div class="stack">
      <p class="lead"><SentenceText :of="whoWrote(write)" /></p>
      <div v-if="write.source || write.unchanged || write.inferred" class="row">
        <SourceLink v-if="write.source" :source="write.source" />
        <AppBadge v-if="write.unchanged">{{ t('story.state.unchanged') }}</AppBadge>
        <InferredBadge v-if="write.inferred" />
      </div>
      <div class="beside">
        <div><ValueTree v-for="node in values" :key="`${write.number} ${node.key}`" :node="node" /></div>
        <SourceLines v-if="write.source" :source="write.source" />
      </div>
    </div>
  </PanelCard>
</template>
