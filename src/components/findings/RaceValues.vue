<script setup lang="ts">
import { computed } from 'vue'
import { useI18n } from 'vue-i18n'
import type { WriteLine } from '../../logging/analysis/story/refs'
import AppIcon from '../kit/AppIcon.vue'

const LONGEST_WHOLE = 100

/** Both values of a race. Of large ones, only the fields in which they differ. */
const { right, wrong } = defineProps<{ right: WriteLine; wrong: WriteLine }>()
const { t } = useI18n()

const byField = computed(
  () => wrong.changes.length > 0 && Math.max(right.after.length, wrong.after.length) > LONGEST_WHOLE,
)
const sides = computed(() =>
  (['before', 'after'] as const).map((side) => ({
    name: side === 'before' ? 'right' : 'wrong',
    lines: byField.value
      ? wrong.changes.map((change) => ({
          path: change.path,
          value: change[side] ?? t('rollbacks.diff.absent'),
        }))
      : [{ path: '', value: (side === 'before' ? right : wrong).after }],
  })),
)
</script>

<template>
  <dl>
    <div v-for="{ name, lines } in sides" :key="name" :class="name">
      <dt>
        <AppIcon :name="name === 'right' ? 'check' : 'close'" :size="12" /> {{ t(`story.race.${name}`) }}
      </dt>
      <dd v-for="{ path, value } in lines" :key="path" class="mono">
        <span v-if="path" class="muted">{{ path }}: </span>{{ value }}
      </dd>
    </div>
  </dl>
</template>

<style scoped>
dl {
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(min(100%, 200px), 1fr));
  gap: var(--space-2);
  padding-top: var(--space-2);
  border-top: 1px solid var(--border);
}
dt {
  color: var(--success);
  font-weight: 600;
}
.wrong dt {
  color: var(--danger);
}
dd {
  padding-left: var(--space-4);
  overflow-wrap: anywhere;
}
</style>
