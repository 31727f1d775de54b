<script setup lang="ts" generic="Side extends string">
import type { Cell } from '../../model/value-text'
import { counted, t } from '../../ui/i18n'
import DiffValue from './DiffValue.vue'

/** Fields, with their values on each side. A side's tone marks those that differ from the first side's. */
defineProps<{
  label: string
  fields: readonly ({ path: string } & Record<Side, Cell>)[]
  sides: readonly { key: Side; label: string; tone?: 'wrong' | 'new' }[]
  omitted: number
}>()
</script>

<template>
  <table :aria-label="label">
    <thead>
      <tr>
        <th scope="col" class="path">{{ t('rollbacks.diff.field') }}</th>
        <th v-for="side in sides" :key="side.key" scope="col">{{ side.label }}</th>
      </tr>
    </thead>
    <tbody>
      <tr v-for="field in fields" :key="field.path">
        <th scope="row" class="mono">{{ field.path || t('rollbacks.diff.value') }}</th>
        <td v-for="{ key, tone } in sides" :key="key">
          <DiffValue :value="field[key]" :tone="field[key] === field[sides[0].key] ? undefined : tone" />
        </td>
      </tr>
    </tbody>
  </table>
  <p v-if="omitted > 0" class="muted small">
    {{ counted('rollbacks.diff.more', omitted) }}
  </p>
</template>

<style scoped>
table {
  width: 100%;
  border-spacing: 0;
  table-layout: fixed;
}

th,
td {
  padding: 5px var(--space-2) 5px 0;
  text-align: left;
  vertical-align: baseline;
  overflow-wrap: anywhere;
}

th {
  color: var(--text-muted);
  font-size: var(--text-sm);
  font-weight: 500;
}

.path {
  width: 30%;
}

tbody :is(th, td) {
  border-top: 1px solid var(--border);
  font-weight: 400;
}
</style>
