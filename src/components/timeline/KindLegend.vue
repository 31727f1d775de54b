<script setup lang="ts">
import { computed } from 'vue'
import { useI18n } from 'vue-i18n'
import type { TimelinePage } from '../../analysis/timeline/timeline'
import { nameOf } from '../../ui/format'
import { kindColor, spendColor } from '../../ui/theme'

const { kinds, page } = defineProps<{ kinds: readonly string[]; page: TimelinePage }>()
const { t } = useI18n()

const entries = computed(() =>
  [
    ...kinds.map((kind) => ({ name: nameOf('kind', kind), color: kindColor(kind), shape: '' })),
    page.rows.some(({ writes }) => writes.length > 0) && {
      name: t('timeline.write'),
      color: 'var(--text)',
      shape: 'diamond',
    },
    page.frames.length > 0 && { name: t('story.frame'), color: spendColor('script'), shape: '' },
    page.rows.some(({ held }) => held.length > 0) && {
      name: t('story.spend.provoked'),
      color: spendColor('provoked'),
      shape: '',
    },
  ].filter((entry) => entry !== false),
)
</script>

<template>
  <ul v-if="entries.length > 0" class="row muted small">
    <li v-for="{ name, color, shape } in entries" :key="name">
      <span class="swatch" :class="shape" :style="{ background: color }" /> {{ name }}
    </li>
  </ul>
</template>

<style scoped>
ul {
  gap: var(--space-1) var(--space-3);
}
.swatch {
  margin-right: 3px;
}
.diamond {
  border-radius: 0;
  rotate: 45deg;
  scale: 0.8;
}
</style>
