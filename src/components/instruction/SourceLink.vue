<script setup lang="ts">
import { refAutoReset, useClipboard } from '@vueuse/core'
import { computed } from 'vue'
import { useI18n } from 'vue-i18n'
import type { CallSource } from '../../model/events'
import AppButton from '../kit/AppButton.vue'

/** The line that dispatched an instruction. It opens in the editor where the page names an endpoint for that. */
const { source } = defineProps<{ source: CallSource }>()
const { t } = useI18n()
const { copy, copied } = useClipboard({ legacy: true })
const failed = refAutoReset(false, 6000)

const editor = document.querySelector<HTMLMetaElement>('meta[name="frontcpu-editor"]')?.content
const location = computed(() => `${source.file}:${source.line}:${source.column ?? 1}`)
const short = computed(() => location.value.replace(/^[a-z][\w+.-]*:\/\/[^/]*\//i, ''))

async function openInEditor(): Promise<void> {
  const response = await fetch(editor + encodeURIComponent(location.value)).catch(() => undefined)
  failed.value = !response?.ok
}
</script>

<template>
  <span class="source">
    <button
      v-if="editor"
      type="button"
      class="mono truncate link"
      :title="t('instruction.source.open')"
      @click="openInEditor"
    >
      {{ short }}
    </button>
    <span v-else class="mono truncate" :title="location">{{ short }}</span>
    <AppButton
      variant="ghost"
      :icon="copied ? 'check' : 'copy'"
      :label="t('instruction.source.copy')"
      @click="copy(location)"
    />
    <span v-if="failed" class="danger" role="alert">{{ t('instruction.source.failed') }}</span>
  </span>
</template>

<style scoped>
.source {
  display: flex;
  align-items: center;
  gap: var(--space-1);
  margin: -5px 0;
}
.link {
  color: var(--accent);
}
.link:hover {
  text-decoration: underline;
}
</style>
