<script setup lang="ts">
import { computed } from 'vue'
import { t } from '../../ui/i18n'
import AppMenu from '../../components/kit/AppMenu.vue'
import type { MenuGroup } from '../../components/kit/types'
import type { ExportSelection } from '../../formats/export/selected'
import { EXPORT_FORMATS, useFilesStore } from '../../stores/files'
import { useForwardingStore } from '../../stores/forwarding'

/** Offers every format for each of the things that can be exported. Its child is the button. */
const props = defineProps<{ recording?: boolean; result?: ExportSelection }>()
const files = useFilesStore()
const forwarding = useForwardingStore()

function group(label: string, selection: ExportSelection): MenuGroup {
  const items: MenuGroup['items'] = EXPORT_FORMATS.map((format) => ({
    label: t(`shell.export.format.${format}`),
    hint: t(`shell.export.for.${format}`),
    run: () => void files.exportAs(format, selection),
  }))
  const gzipped = {
    label: t('shell.export.gzip'),
    run: () => void files.exportAs('json', { ...selection, gzip: true }),
  }
  return { label, items: items.toSpliced(EXPORT_FORMATS.indexOf('json') + 1, 0, gzipped) }
}

const forward = (): MenuGroup => ({
  items: [{ label: t('forwarding.menu'), hint: 'OTLP', run: () => (forwarding.dialogOpen = true) }],
})

const groups = computed(() => [
  ...(props.result ? [group(t('shell.export.result'), props.result)] : []),
  ...(props.recording ? [group(t('shell.export.recording'), {}), forward()] : []),
])
</script>

<template>
  <AppMenu :groups="groups">
    <slot />
    <template #note>
      <p v-for="part in ['removed', 'kept']" :key="part" :class="part">
        <strong>{{ t(`shell.export.${part}.label`) }}</strong> {{ t(`shell.export.${part}.text`) }}
      </p>
    </template>
  </AppMenu>
</template>

<style scoped>
.kept {
  margin-top: var(--space-1);
}
</style>
