<script setup lang="ts">
import { computed } from 'vue'
import type { CallSource } from '../../model/call-source'
import { t } from '../../ui/i18n'
import { useSourceLines } from '../../ui/source-lines'
import { lineName } from '../../phrasing/roots'

const [BEFORE, AFTER] = [6, 4]

const { source, time } = defineProps<{
  source: CallSource
  time: number
  faulty?: boolean
  outdated?: boolean
}>()
const excerpt = useSourceLines(
  () => source,
  () => time,
)

const lines = computed(() => {
  const { firstLine = 1, lines: all = [] } = excerpt.value ?? {}
  const near = all
    .map((text, index) => ({ number: firstLine + index, text }))
    .filter(({ number }) => number >= source.line - BEFORE && number <= source.line + AFTER)
  const indent = Math.min(...near.map(({ text }) => text.search(/\S/)).filter((column) => column >= 0))
  const isWritten = ({ text }: { text: string }): boolean => text.trim() !== ''
  return near
    .slice(near.findIndex(isWritten), near.findLastIndex(isWritten) + 1)
    .map(({ number, text }) => ({ number, text: text.slice(indent) }))
})
</script>

<template>
  <div
    v-if="lines.length > 0"
    class="source-lines mono"
    role="group"
    :aria-label="t('story.source', { file: lineName(source) })"
  >
    <div
      v-for="{ number, text } in lines"
      :key="number"
      class="line"
      :class="{ faulty }"
      :aria-current="number === source.line ? 'location' : undefined"
    >
      <span class="number num">{{ number }}</span><span class="code">{{ text }}</span>
    </div>
    <p v-if="outdated" class="muted">{{ t('story.finding.codeMayDiffer') }}</p>
  </div>
</template>

<style scoped>
.source-lines {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  align-content: start;
  padding: var(--space-2) 0;
  border: 1px solid var(--border);
  border-radius: var(--radius);
  background: var(--bg);
  line-height: 20px;
  tab-size: 2;
}
.line {
  display: flex;
  border-left: 3px solid transparent;
}
.line[aria-current] {
  border-color: var(--accent);
  background: var(--accent-soft);
  font-weight: 600;
}
.faulty[aria-current] {
  border-color: var(--danger);
  background: var(--danger-soft);
}
.number {
  flex: none;
  width: 44px;
  padding-right: var(--space-3);
  color: var(--text-muted);
  text-align: right;
  user-select: none;
}
.code {
  min-width: 0;
  padding: 0 var(--space-3) 0 6ch;
  text-indent: -6ch;
  white-space: pre-wrap;
  overflow-wrap: anywhere;
}
p {
  padding: var(--space-1) var(--space-3) 0;
  font-family: var(--font);
}
</style>
