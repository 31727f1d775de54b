<script setup lang="ts">
import { t } from '../../ui/i18n'
import AppIcon from '../kit/AppIcon.vue'
import type { ValueLine } from './race-values'

defineProps<{ values: Record<'right' | 'wrong', ValueLine[]> }>()
</script>

<template>
  <dl class="ruled">
    <div v-for="(lines, name) in values" :key="name" :class="name">
      <dt>
        <AppIcon :name="name === 'right' ? 'check' : 'close'" :size="12" /> {{ t(`story.race.${name}`) }}
      </dt>
      <dd v-for="{ path, value } in lines" :key="path" class="mono">
        <span v-if="path" class="muted">{{ path }}: </span>{{ value ?? t('rollbacks.diff.absent') }}
      </dd>
    </div>
  </dl>
</template>

<style scoped>
dl {
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(min(100%, 200px), 1fr));
  gap: var(--space-2);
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
