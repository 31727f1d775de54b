<script setup lang="ts">
import { defineAsyncComponent, onMounted, useTemplateRef } from 'vue'
import { useRoute, useRouter } from 'vue-router'
import AppButton from '../../components/kit/AppButton.vue'
import { t } from '../../ui/i18n'
import { paneCoversPanel } from '../../ui/layout'
import { sharedParameters } from '../../ui/locations'
import { useReturnedFocus } from './use-returned-focus'

const InstructionView = defineAsyncComponent(() => import('../InstructionView.vue'))

const props = defineProps<{ id: string }>()
const emit = defineEmits<{ close: [] }>()
const route = useRoute()
const router = useRouter()

function expand(): void {
  const query = { ...sharedParameters(route.query), instruction: undefined }
  void router.push({ name: 'instruction', params: { id: props.id }, query })
}

// A link's user goes on reading in the pane and comes back; a canvas that selects by key keeps the focus.
const pane = useTemplateRef('pane')
const opener = document.activeElement
onMounted(() => (opener instanceof HTMLAnchorElement || paneCoversPanel.value) && pane.value?.focus())
useReturnedFocus(pane)
</script>

<template>
  <aside ref="pane" class="pane" tabindex="-1" :aria-label="t('common.instruction')">
    <div class="bar">
      <span class="muted small truncate">{{ t('common.instruction') }}</span>
      <AppButton variant="ghost" icon="expand" :label="t('shell.expand')" @click="expand" />
      <AppButton variant="ghost" icon="close" :label="t('common.close')" @click="emit('close')" />
    </div>
    <div class="content" tabindex="0">
      <InstructionView :id="id" :key="id" />
    </div>
  </aside>
</template>

<style scoped>
.pane {
  display: flex;
  flex: none;
  flex-direction: column;
  width: clamp(420px, 35vw, 640px);
  border-left: 1px solid var(--border);
  outline: none;
  background: var(--bg);
}
.bar {
  display: flex;
  align-items: center;
  padding: var(--space-1) var(--space-2) var(--space-1) var(--space-4);
  border-bottom: 1px solid var(--border);
  background: var(--surface);
}
.bar > span {
  flex: 1;
  font-weight: 500;
}
.content {
  position: relative;
  flex: 1;
  overflow: auto;
  container: page / size;
}
@media (max-width: 860px) {
  .pane {
    position: absolute;
    z-index: 20;
    inset: 0;
    width: auto;
    border: 0;
  }
}
</style>
