<script setup lang="ts">
import { refAutoReset, useClipboard } from '@vueuse/core'
import { computed } from 'vue'
import type { CallSource } from '../../model/events'
import { t } from '../../ui/i18n'
import { readPageSettings } from '../../ui/page-settings'
import { isInDemoBundle } from '../../ui/source-lines'
import { lineName } from '../../phrasing/roots'
import AppButton from '../kit/AppButton.vue'

/**
 * A line of the app. It opens in the editor where the page names an endpoint for that.
 * `brief` has no folders, and `exact` has the column too.
 */
const { source, brief, exact } = defineProps<{ source: CallSource; brief?: boolean; exact?: boolean }>()
const { copy, copied } = useClipboard({ legacy: true })
const failed = refAutoReset(false, 6000)

const editor = readPageSettings().editor
const location = computed(() => `${source.file}:${source.line}:${source.column ?? 1}`)
/** Where room is short the file's name is cut, and never the line's number. */
const shown = computed(() => {
  const whole = exact ? location.value : lineName(source)
  const [, file, line] = /^(.*?)([:\d]*)$/s.exec(brief ? whole.replace(/.*\//, '') : whole) ?? []
  return { file, line }
})

async function openInEditor(): Promise<void> {
  const response = await fetch(editor + encodeURIComponent(location.value)).catch(() => undefined)
  failed.value = !response?.ok
}
</script>

<template>
  <span v-if="isInDemoBundle(source)" class="muted small">{{ t('instruction.source.demo') }}</span>
  <span v-else class="source" :class="{ brief }">
    <button
      v-if="editor"
      type="button"
      class="mono place link"
      :aria-label="shown.file + shown.line"
      :title="`${t('instruction.source.open')}: ${location}`"
      @click="openInEditor"
    >
      <span class="truncate">{{ shown.file }}</span>{{ shown.line }}
    </button>
    <span v-else class="mono place" :title="location"
      ><span class="truncate">{{ shown.file }}</span
      >{{ shown.line }}</span
    >
    <AppButton
      v-if="!brief"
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
  min-width: 0;
  margin: -5px 0;
}
.brief {
  margin: 0;
  color: var(--text-muted);
}
.brief .mono {
  font-size: var(--text-xs);
  line-height: 24px;
}
.place {
  display: inline-flex;
  min-width: 0;
}

.link {
  color: var(--accent);
}
.link:hover {
  text-decoration: underline;
}
</style>
