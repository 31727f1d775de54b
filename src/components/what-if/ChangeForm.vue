<script setup lang="ts">
import { computed } from 'vue'
import { STRATEGIES } from '../../model/events'
import type { WhatIfChange } from '../../analysis/what-if/change'
import type { Choices } from '../../analysis/what-if/choices'
import { formatNumber } from '../../ui/format'
import { t } from '../../ui/i18n'
import AppSelect from '../kit/AppSelect.vue'

const SLOTS = [1, 2, 3, 4, 6, 8, 10, 12, 16, 24, 32, 64]
const FACTORS = [1.25, 1.5, 2, 4, 10]
const AS_RECORDED = 0

const props = defineProps<{ choices: Choices }>()
const change = defineModel<WhatIfChange>({ required: true })

const set = (part: WhatIfChange): void => void (change.value = { ...change.value, ...part })

/** A value from the URL is offered even if it is not among the usual ones. */
function withCurrent<Value>(values: readonly Value[], current: Value | undefined): Value[] {
  return current === undefined || values.includes(current) ? [...values] : [...values, current]
}

function nameOptions(names: string[], current: string | undefined): { value: string; label: string }[] {
  return ['', ...withCurrent(names, current)].map((value) => ({ value, label: value || t('common.none') }))
}

const slotOptions = computed(() => {
  const { slots } = props.choices
  const limits = withCurrent([...SLOTS, Infinity], change.value.slots).sort((a, b) => a - b)
  return [
    {
      value: AS_RECORDED,
      label: slots === null ? t('what-if.form.asRecorded') : t('what-if.form.recordedSlots', { slots }),
    },
    ...limits.map((value) => ({ value, label: value === Infinity ? t('what-if.form.noLimit') : `${value}` })),
  ]
})
const factorOptions = computed(() =>
  withCurrent(FACTORS, change.value.faster?.factor).map((value) => ({
    value,
    label: `${formatNumber(value)}×`,
  })),
)
const strategyOptions = STRATEGIES.map((value) => ({ value, label: value }))

function chooseResource(pattern: string): void {
  set({ resource: pattern ? { strategy: 'out-of-order', ...change.value.resource, pattern } : undefined })
}

function chooseType(type: string): void {
  set({ faster: type ? { factor: 2, ...change.value.faster, type } : undefined })
}
</script>

<template>
  <div class="stack">
    <AppSelect
      v-if="choices.scheduled"
      labelled
      :label="t('what-if.form.slots')"
      :options="slotOptions"
      :model-value="change.slots ?? AS_RECORDED"
      @update:model-value="set({ slots: $event || undefined })"
    />
    <div v-if="choices.locks !== 'none'" class="pair">
      <AppSelect
        labelled
        :label="t('what-if.form.resource')"
        :options="nameOptions(choices.resources, change.resource?.pattern)"
        :model-value="change.resource?.pattern ?? ''"
        @update:model-value="chooseResource"
      />
      <template v-if="change.resource">
        <AppSelect
          labelled
          :label="t('what-if.form.strategy')"
          :options="strategyOptions"
          :model-value="change.resource.strategy"
          @update:model-value="set({ resource: { pattern: change.resource.pattern, strategy: $event } })"
        />
        <p class="explanation muted small">{{ t(`what-if.strategy.${change.resource.strategy}`) }}</p>
      </template>
    </div>
    <div class="pair">
      <AppSelect
        labelled
        :label="t('what-if.form.type')"
        :options="nameOptions(choices.types, change.faster?.type)"
        :model-value="change.faster?.type ?? ''"
        @update:model-value="chooseType"
      />
      <AppSelect
        v-if="change.faster"
        labelled
        :label="t('what-if.form.factor')"
        :options="factorOptions"
        :model-value="change.faster.factor"
        @update:model-value="set({ faster: { type: change.faster.type, factor: $event } })"
      />
    </div>
  </div>
</template>

<style scoped>
.pair {
  display: grid;
  grid-template-columns: repeat(2, minmax(0, 1fr));
  align-items: end;
  gap: var(--space-1) var(--space-2);
}
.pair > :only-child,
.explanation {
  grid-column: 1 / -1;
}
</style>
