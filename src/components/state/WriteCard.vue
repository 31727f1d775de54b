<script setup lang="ts">
import { computed } from 'vue'
import { RouterLink, useRoute } from 'vue-router'
import type { ValueNode } from '../../analysis/instruction/value-tree'
import type { WriteLine } from '../../analysis/story/refs'
import { t } from '../../ui/i18n'
import { rangeParameters, sharedParameters } from '../../ui/locations'
import { padded } from '../../ui/time-window'
import { whoWrote } from '../../phrasing/story'
import SentenceText from '../instruction/SentenceText.vue'
import SourceLink from '../instruction/SourceLink.vue'
import ValueTree from '../instruction/ValueTree.vue'
import AppBadge from '../kit/AppBadge.vue'
import InferredBadge from '../kit/InferredBadge.vue'
import PanelCard from '../kit/PanelCard.vue'
import SourceLines from '../story/SourceLines.vue'

/** The timeline opens on the time since the write's cause, within these bounds. */
const [MIN_MS, MAX_MS] = [200, 5000]

const { write } = defineProps<{ write: WriteLine; values: readonly ValueNode[] }>()
const route = useRoute()

const travel = computed(() => {
  const before = Math.min(MAX_MS, Math.max(MIN_MS, write.time - (write.root?.start ?? write.time)))
  const range = padded({ start: write.time - before, end: write.time }, 0.3, 0.5)
  return {
    name: 'timeline',
    query: { ...sharedParameters(route.query), ...rangeParameters(range), at: write.time },
  }
})
</script>

<template>
  <PanelCard :title="t('story.race.history')">
    <template #actions>
      <RouterLink :to="travel">{{ t('story.state.travel') }}</RouterLink>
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
        <SourceLines v-if="write.source" :source="write.source" :time="write.time" />
      </div>
    </div>
  </PanelCard>
</template>
