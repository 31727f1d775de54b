<script setup lang="ts">
import { ref } from 'vue'
import { NETWORK_PROFILES, type NetworkProfileName } from '../../cpu/network/simulated-network'
import { type DemoSettings, MAX_RATE, SCENARIO_NAMES, type ScenarioName } from '../../demo'
import { optionsOf, t } from '../../ui/i18n'
import AppSelect from '../kit/AppSelect.vue'

const PROFILES = Object.keys(NETWORK_PROFILES) as NetworkProfileName[]

const props = defineProps<{ settings: DemoSettings }>()
const emit = defineEmits<{ change: [settings: Partial<DemoSettings>] }>()

// Arrow keys change a closed select at every step, and each scenario gets a recording. So keys only browse.
const browsed = ref<ScenarioName>()
let byKey = false
function onKey(event: KeyboardEvent): void {
  byKey = event.key !== 'Enter' && event.key !== ' '
  if (event.key !== 'Enter' || !browsed.value) return
  // Enter would also open the list.
  event.preventDefault()
  settle()
}
const onPointer = (): boolean => (byKey = false)
function pick(scenario: ScenarioName): void {
  browsed.value = scenario
  if (!byKey) settle()
}
function settle(): void {
  const scenario = browsed.value ?? props.settings.scenario
  browsed.value = undefined
  byKey = false
  if (scenario !== props.settings.scenario)
    emit('change', { ...props.settings, scenario, profile: undefined })
}

function setNumber(name: 'rate' | 'seed', { target }: Event): void {
  if (target instanceof HTMLInputElement && target.reportValidity()) {
    emit('change', { ...props.settings, [name]: target.valueAsNumber })
  }
}
</script>

<template>
  <div class="form">
    <AppSelect
      class="whole"
      :label="t('demo.scenarioLabel')"
      :options="optionsOf('demo.scenario', SCENARIO_NAMES)"
      :model-value="browsed ?? settings.scenario"
      @update:model-value="pick"
      @keydown="onKey"
      @pointerdown="onPointer"
      @focusout="settle"
    />
    <p class="whole muted small">
      {{ t(`demo.story.${browsed ?? settings.scenario}`) }}
      <strong v-if="browsed">{{ t('demo.enterToChoose') }}</strong>
    </p>
    <AppSelect
      labelled
      :label="t('demo.network')"
      :options="optionsOf('demo.profile', PROFILES)"
      :model-value="settings.profile"
      @update:model-value="emit('change', { ...settings, profile: $event })"
    />
    <label class="field">
      <span>{{ t('demo.rate') }}</span>
      <input
        class="input small"
        type="number"
        required
        min="1"
        :max="MAX_RATE"
        :value="settings.rate"
        @change="setNumber('rate', $event)"
      />
    </label>
    <label class="field">
      <span>{{ t('demo.seed') }}</span>
      <input
        class="input small"
        type="number"
        required
        :value="settings.seed"
        @change="setNumber('seed', $event)"
      />
    </label>
  </div>
</template>

<style scoped>
.form {
  display: grid;
  grid-template-columns: 5fr 4fr 4fr;
  gap: var(--space-2) var(--space-1);
}
.whole {
  grid-column: 1 / -1;
}
</style>
