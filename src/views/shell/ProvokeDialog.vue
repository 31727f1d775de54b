<script setup lang="ts">
import { computed, ref } from 'vue'
import AppButton from '../../components/kit/AppButton.vue'
import AppDialog from '../../components/kit/AppDialog.vue'
import AppNotice from '../../components/kit/AppNotice.vue'
import { PROVOKE_MODES } from '../../model/app-events'
import { useProvokeStore } from '../../stores/provoke'
import { t } from '../../ui/i18n'

const provoke = useProvokeStore()
const mode = ref(provoke.settings?.mode ?? 'reorder')
const match = ref(provoke.settings?.match ?? '')
const seed = ref<number | ''>(provoke.settings?.seed ?? '')

const chosen = computed(() => ({
  mode: mode.value,
  match: match.value.trim() || undefined,
  seed: seed.value === '' ? undefined : seed.value,
}))
</script>

<template>
  <AppDialog
    v-model:open="provoke.editing"
    :title="t('story.provoke.title')"
    @submit="provoke.device || provoke.set(chosen)"
  >
    <p class="muted">
      {{ t(`story.provoke.${provoke.device ? 'elsewhere' : 'intro'}`, { device: provoke.device }) }}
    </p>
    <code v-if="provoke.device" class="call">frontcpu.provoke({{ JSON.stringify(chosen) }})</code>
    <div class="modes" role="radiogroup" :aria-label="t('story.provoke.modes')">
      <label v-for="each in PROVOKE_MODES" :key="each">
        <input v-model="mode" type="radio" name="mode" :value="each" />
        <strong>{{ t(`story.provoke.mode.${each}`) }}</strong>
        <span class="muted small">{{ t(`story.provoke.does.${each}`) }}</span>
      </label>
    </div>
    <div class="fields">
      <label class="field">
        <span>{{ t('story.provoke.match') }}</span>
        <input v-model="match" class="input mono" placeholder="GET /api/search*" spellcheck="false" />
      </label>
      <label class="field">
        <span>{{ t('story.provoke.seed') }}</span>
        <input v-model="seed" class="input" type="number" step="1" />
      </label>
    </div>
    <AppNotice v-if="provoke.refused" tone="danger">{{ t('story.provoke.refused') }}</AppNotice>
    <template v-if="!provoke.device" #actions>
      <AppButton v-if="provoke.settings" @click="provoke.set(null)">{{ t('story.provoke.stop') }}</AppButton>
      <AppButton type="submit" variant="primary">{{
        t(provoke.settings ? 'story.provoke.change' : 'story.provoke.start')
      }}</AppButton>
    </template>
  </AppDialog>
</template>

<style scoped>
.call {
  overflow-wrap: anywhere;
  user-select: all;
}
.modes {
  display: grid;
  gap: var(--space-1);
}
.modes label {
  display: grid;
  grid-template-columns: auto minmax(0, 1fr);
  align-items: center;
  gap: 0 var(--space-2);
  padding: 6px var(--space-3);
  border: 1px solid var(--border);
  border-radius: var(--radius);
  cursor: pointer;
}
.modes label:has(:checked) {
  border-color: var(--accent);
  background: var(--accent-soft);
}
.modes input {
  margin: 0;
}
.modes .small {
  grid-column: 2;
}
strong {
  font-weight: 500;
}
.fields {
  display: grid;
  grid-template-columns: minmax(0, 1fr) 112px;
  align-items: end;
  gap: var(--space-2);
}
</style>
