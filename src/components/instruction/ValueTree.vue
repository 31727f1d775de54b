<script setup lang="ts">
import { computed, ref } from 'vue'
import type { ValueNode } from '../../analysis/instruction/value-tree'
import { counted } from '../../ui/i18n'
import AppIcon from '../kit/AppIcon.vue'

const PAGE = 100
const PREVIEWED = 5

/** A recorded value. The first `depth` levels start open; a closed level puts nothing in the page. */
const { node, depth = 1 } = defineProps<{ node: ValueNode; depth?: number }>()
const open = ref(depth > 0 && (node.children?.length ?? 0) <= PAGE / 4)
const shown = ref(PAGE)
const hidden = computed(() => (node.children?.length ?? 0) - shown.value)

const summary = computed(() => {
  if (node.text !== '{…}') return node.text
  if (open.value) return ''
  const fields =
    node.children?.slice(0, PREVIEWED).map(({ key, text }) => `${key}: ${text.slice(0, 40)}`) ?? []
  return `{ ${fields.join(', ')}${(node.children?.length ?? 0) > PREVIEWED ? ', …' : ''} }`
})
</script>

<template>
  <div class="mono">
    <button v-if="node.children" type="button" class="branch" :aria-expanded="open" @click="open = !open">
      <AppIcon :name="open ? 'chevron-down' : 'chevron-right'" :size="12" />
      <span class="truncate">
        <span class="muted">{{ node.key }}: </span><span :class="`is-${node.kind}`">{{ summary }}</span>
      </span>
    </button>
    <p v-else class="leaf">
      <span class="muted">{{ node.key }}: </span><span :class="`is-${node.kind}`">{{ node.text }}</span>
    </p>
    <div v-if="open && node.children" class="children">
      <ValueTree
        v-for="(child, index) in node.children.slice(0, shown)"
        :key="index"
        :node="child"
        :depth="depth - 1"
      />
      <button v-if="hidden > 0" type="button" class="leaf more" @click="shown += PAGE * 10">
        {{ counted('instruction.showMore', hidden) }}
      </button>
      <p v-else-if="node.more" class="leaf is-marker">
        {{ counted('instruction.notShown', node.more) }}
      </p>
    </div>
  </div>
</template>

<style scoped>
.branch {
  display: flex;
  align-items: center;
  gap: 2px;
  width: 100%;
  min-height: 24px;
  text-align: left;
}
.leaf {
  padding: 2px 0 2px 14px;
  overflow-wrap: anywhere;
  white-space: pre-wrap;
}
.children {
  margin-left: 6px;
  padding-left: 6px;
  border-left: 1px solid var(--border);
}
.is-string {
  color: var(--success);
}
.is-number,
.is-keyword,
.is-date,
.more {
  color: var(--accent);
}
.is-error {
  color: var(--danger);
}
.is-marker {
  color: var(--warning);
  font-style: italic;
}
</style>
