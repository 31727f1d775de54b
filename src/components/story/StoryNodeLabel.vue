<script setup lang="ts">
import type { StoryNode } from '../../analysis/story/story-tree'
import { nameOf } from '../../ui/format'
import { counted, t } from '../../ui/i18n'
import AppBadge from '../kit/AppBadge.vue'
import AppIcon from '../kit/AppIcon.vue'
import InstructionLink from '../kit/InstructionLink.vue'
import PlaceLink from '../kit/PlaceLink.vue'
import RootLink from '../kit/RootLink.vue'
import StatusBadge from '../kit/StatusBadge.vue'
import RootIcon from './RootIcon.vue'
import WrittenValue from './WrittenValue.vue'

defineProps<{ node: StoryNode }>()
</script>

<template>
  <template v-if="node.what === 'instruction'">
    <span v-if="node.bar.kind" class="muted small num">{{ nameOf('kind', node.bar.kind) }}</span>
    <InstructionLink :id="node.bar.id" class="truncate">{{ node.bar.name }}</InstructionLink>
    <StatusBadge
      v-if="node.bar.status !== 'committed' || node.bar.rolledBackAt !== null"
      :status="node.bar.status"
      :rolled-back="node.bar.rolledBackAt !== null"
    />
  </template>
  <template v-else-if="node.what === 'request'">
    <InstructionLink :id="node.request.id" class="truncate" :title="node.request.name">{{
      node.request.name
    }}</InstructionLink>
    <AppBadge v-if="node.request.failed" tone="danger">{{
      (node.request.status ?? 0) >= 400 ? node.request.status : nameOf('status', 'failed')
    }}</AppBadge>
    <AppBadge v-else-if="node.cancelled">{{ nameOf('status', 'cancelled') }}</AppBadge>
    <AppBadge v-if="node.shared" :title="t('story.sharedHint')">{{ t('story.shared') }}</AppBadge>
  </template>
  <template v-else-if="node.what === 'write'">
    <AppIcon class="muted" name="edit" :size="12" />
    <PlaceLink :id="node.write.placeId" class="mono truncate place" :write="node.write.number">{{
      node.write.place
    }}</PlaceLink>
    <span class="muted">=</span>
    <WrittenValue :write="node.write" />
  </template>
  <template v-else-if="node.what === 'root'">
    <RootIcon :kind="node.root.kind" /><RootLink class="truncate" :root="node.root" />
  </template>
  <span v-else-if="node.what === 'frame'" class="truncate">
    {{ t('story.frame') }}
    <span v-if="node.script?.source" class="muted mono">{{ node.script.functionName }}</span>
    <span v-else-if="node.parts.length > 1" class="muted">{{
      counted('findings.times', node.parts.length)
    }}</span>
  </span>
  <span v-else-if="node.what === 'more'" class="muted small">{{ counted('story.more', node.count) }}</span>
  <span v-else>{{ t(node.what === 'handler' ? 'story.handler' : `story.spend.${node.what}`) }}</span>
</template>

<style scoped>
a {
  line-height: 24px;
}
.place {
  flex: none;
  max-width: 60%;
}
</style>
