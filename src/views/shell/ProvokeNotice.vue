<script setup lang="ts">
import { t } from '../../ui/i18n'
import AppButton from '../../components/kit/AppButton.vue'
import AppNotice from '../../components/kit/AppNotice.vue'
import { useProvokeStore } from '../../stores/provoke'
import ProvokeDialog from './ProvokeDialog.vue'

const provoke = useProvokeStore()

function stop(): void {
  provoke.set(null)
  document.querySelector('main')?.focus()
}
</script>

<template>
  <AppNotice v-if="provoke.settings" class="provoking" tone="warning">
    <strong>{{
      t(`story.provoke.${provoke.device ? 'followed' : 'on'}`, {
        mode: t(`story.provoke.mode.${provoke.settings.mode}`),
      })
    }}</strong>
    {{ t(`story.provoke.does.${provoke.settings.mode}`) }}
    <template v-if="provoke.settings.match">{{
      t('story.provoke.only', { match: provoke.settings.match })
    }}</template>
    <template v-if="!provoke.device" #actions>
      <AppButton @click="stop">{{ t('story.provoke.stop') }}</AppButton>
    </template>
  </AppNotice>
  <ProvokeDialog v-if="provoke.editing" />
</template>

<style scoped>
.provoking.provoking {
  padding-inline: var(--space-4) var(--space-2);
  border-bottom: 1px solid var(--border);
  border-radius: 0;
}
</style>
