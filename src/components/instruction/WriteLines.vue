<script setup lang="ts">
import type { InstructionDetail } from '../../analysis/instruction/instruction-detail'
import { counted } from '../../ui/i18n'
import PlaceLink from '../kit/PlaceLink.vue'
import WrittenValue from '../story/WrittenValue.vue'
import SourceLink from './SourceLink.vue'

defineProps<{ writes: InstructionDetail['writes'] }>()
</script>

<template>
  <ol>
    <li v-for="write in writes.lines" :key="`${write.placeId} ${write.number}`" class="inline">
      <PlaceLink :id="write.placeId" class="mono truncate" :write="write.number">{{ write.place }}</PlaceLink>
      <span class="muted">=</span>
      <WrittenValue class="value" :write="write" />
      <SourceLink v-if="write.source" class="where" :source="write.source" brief />
    </li>
    <li v-if="writes.total > writes.lines.length" class="muted small">
      {{ counted('story.more', writes.total - writes.lines.length) }}
    </li>
  </ol>
</template>

<style scoped>
li {
  line-height: 24px;
}
a,
.where {
  flex: none;
  max-width: 40%;
}
.value {
  flex: 1;
}
</style>
