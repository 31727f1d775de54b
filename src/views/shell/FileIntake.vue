<script setup lang="ts">
import { useEventListener } from '@vueuse/core'
import { ref, useTemplateRef } from 'vue'
import AppIcon from '../../components/kit/AppIcon.vue'
import { useFilesStore } from '../../stores/files'
import { t } from '../../ui/i18n'
import { isTyping } from '../../ui/keys'

/** The three ways a file comes in: picked, dropped or pasted. Its content tells the format, so any name will do. */
const files = useFilesStore()

const input = useTemplateRef('input')
files.onPickRequest(() => input.value?.click())
function picked(): void {
  void files.importFiles([...(input.value?.files ?? [])])
  if (input.value) input.value.value = ''
}

// A drag enters a child before it leaves the parent, so the two events are counted.
const depth = ref(0)
const hasFiles = (event: DragEvent): boolean => event.dataTransfer?.types.includes('Files') ?? false
useEventListener('dragenter', (event) => hasFiles(event) && depth.value++)
useEventListener('dragleave', () => (depth.value = Math.max(0, depth.value - 1)))
useEventListener('dragover', (event) => hasFiles(event) && event.preventDefault())
useEventListener('drop', (event) => {
  depth.value = 0
  if (!hasFiles(event)) return
  event.preventDefault()
  void files.importFiles([...(event.dataTransfer?.files ?? [])])
})

useEventListener('paste', (event) => {
  const { clipboardData } = event
  if (!clipboardData || isTyping(event)) return
  const text = clipboardData.getData('text')
  if (clipboardData.files.length > 0) void files.importFiles([...clipboardData.files])
  else if (text.trim()) void files.importFiles([new File([text], t('shell.import.pasted'))])
})
</script>

<template>
  <input ref="input" type="file" multiple hidden @change="picked" />
  <div v-if="depth > 0" class="drop">
    <div class="popup">
      <AppIcon name="upload" :size="22" />
      <strong>{{ t('shell.import.drop') }}</strong>
      <span class="muted">{{ t('shell.import.accepts') }}</span>
    </div>
  </div>
</template>

<style scoped>
.drop {
  position: fixed;
  z-index: 70;
  inset: 0;
  display: grid;
  place-content: center;
  background: var(--scrim);
  pointer-events: none;
}
.popup {
  display: grid;
  justify-items: center;
  gap: var(--space-2);
  padding: 32px 40px;
  border: 2px dashed var(--accent);
  text-align: center;
}
</style>
