<script setup lang="ts">
import { computed } from 'vue'
import AppBadge from '../../components/kit/AppBadge.vue'
import AppButton from '../../components/kit/AppButton.vue'
import AppMenu from '../../components/kit/AppMenu.vue'
import type { MenuGroup } from '../../components/kit/types'
import type { ExportSelection } from '../../formats/export/selected'
import { useDemoStore } from '../../stores/demo'
import { useFilesStore } from '../../stores/files'
import { useLoggerStore } from '../../stores/logger'
import { useProvokeStore } from '../../stores/provoke'
import { useUrlStore } from '../../stores/url'
import { t } from '../../ui/i18n'
import { useLanguage } from '../../ui/language'
import { resultsViewOf } from '../../ui/locations'
import { useTheme } from '../../ui/theme'
import ExportMenu from './ExportMenu.vue'
import ForwardingControl from './ForwardingControl.vue'
import RecordingPicker from './RecordingPicker.vue'

const emit = defineEmits<{ help: [] }>()
const logger = useLoggerStore()
const url = useUrlStore()
const files = useFilesStore()
const demo = useDemoStore()
const provoke = useProvokeStore()
const { dark, toggle: toggleTheme } = useTheme()
const { language, toggle: toggleLanguage } = useLanguage()

const result = computed<ExportSelection | undefined>(() =>
  url.query || url.range ? { query: url.query, range: url.range, ...resultsViewOf(url.read) } : undefined,
)
const themeLabel = computed(() => t(dark.value ? 'shell.lightTheme' : 'shell.darkTheme'))

const overflow = computed<MenuGroup[]>(() => [
  {
    items: [
      { label: t('shell.import.label'), icon: 'upload', run: files.pick },
      ...(demo.offered ? [{ label: t('demo.toggle'), icon: 'board' as const, run: demo.toggleBoard }] : []),
      ...(provoke.offered
        ? [{ label: t('story.provoke.label'), icon: 'shuffle' as const, run: () => (provoke.editing = true) }]
        : []),
      { label: themeLabel.value, icon: dark.value ? 'sun' : 'moon', run: toggleTheme },
      { label: t('shell.otherLanguage'), run: toggleLanguage },
      { label: t('shell.keys.title'), icon: 'help', run: () => emit('help') },
    ],
  },
])
</script>

<template>
  <div class="bar">
    <span class="brand">
      <svg viewBox="0 0 16 16" width="18" height="18" aria-hidden="true">
        <rect x="1" y="2" width="8" height="3" rx="1" fill="var(--stage-SCH)" />
        <rect x="4" y="6.5" width="9" height="3" rx="1" fill="var(--stage-EX)" />
        <rect x="8" y="11" width="7" height="3" rx="1" fill="var(--stage-WB)" />
      </svg>
      <span class="wide">FrontCPU <span class="muted">DevTools</span></span>
    </span>
    <RecordingPicker />
    <AppBadge v-if="logger.recording?.simulated" tone="warning" :title="t('shell.simulatedHint')">
      {{ t('shell.simulated') }}
    </AppBadge>
    <AppButton
      v-if="logger.live"
      variant="ghost"
      :icon="logger.paused ? 'play' : undefined"
      :aria-pressed="logger.paused"
      :title="t(logger.paused ? 'shell.resumeHint' : 'shell.pauseHint')"
      @click="logger.paused = !logger.paused"
    >
      <span v-if="!logger.paused" class="dot" :class="{ troubled: logger.troubled }" />
      {{ t(logger.paused ? 'shell.paused' : logger.troubled ? 'shell.atRisk' : 'shell.live') }}
    </AppButton>

    <ForwardingControl />

    <span class="spacer" />
    <div class="tools wide">
      <AppButton
        v-if="provoke.offered"
        variant="ghost"
        icon="shuffle"
        :title="t('story.provoke.title')"
        aria-haspopup="dialog"
        @click="provoke.editing = true"
      >
        {{ t('story.provoke.label') }}
      </AppButton>
      <AppButton
        v-if="demo.offered"
        variant="ghost"
        icon="board"
        :aria-pressed="demo.boardShown"
        @click="demo.toggleBoard"
      >
        {{ t('demo.toggle') }}
      </AppButton>
      <AppButton variant="ghost" icon="upload" :title="t('shell.import.accepts')" @click="files.pick">
        {{ t('shell.import.label') }}
      </AppButton>
    </div>
    <ExportMenu recording :result="result">
      <AppButton class="export" variant="ghost" icon="download" :label="t('shell.export.label')">
        <span class="wide">{{ t('shell.export.label') }}</span>
      </AppButton>
    </ExportMenu>
    <div class="tools settings wide">
      <AppButton variant="ghost" :icon="dark ? 'sun' : 'moon'" :label="themeLabel" @click="toggleTheme" />
      <AppButton variant="ghost" :lang="language === 'en' ? 'zh-CN' : 'en'" @click="toggleLanguage">
        {{ t('shell.otherLanguage') }}
      </AppButton>
      <AppButton variant="ghost" icon="help" :label="t('shell.keys.title')" @click="emit('help')" />
    </div>
    <div class="narrow">
      <AppMenu :groups="overflow"><AppButton variant="ghost" icon="more" :label="t('shell.more')" /></AppMenu>
    </div>
  </div>
</template>

<style scoped>
.bar {
  display: flex;
  align-items: center;
  gap: var(--space-2);
  height: 44px;
  padding: 0 var(--space-2) 0 var(--space-4);
}
.brand {
  display: flex;
  align-items: center;
  gap: var(--space-2);
  margin-right: var(--space-2);
  font-weight: 600;
  white-space: nowrap;
}
.brand .muted {
  font-weight: 400;
}
.dot {
  width: 7px;
  height: 7px;
  border-radius: 50%;
  background: var(--stage-WB);
}
.dot.troubled {
  background: var(--warning);
}
.spacer {
  flex: 1;
}
.tools {
  display: flex;
  gap: var(--space-2);
}
.settings {
  gap: 0;
  padding-left: var(--space-2);
  border-left: 1px solid var(--border);
}
.narrow {
  display: none;
}
@media (max-width: 860px) {
  .bar {
    gap: var(--space-1);
    padding-left: var(--space-3);
  }
  .brand {
    margin-right: var(--space-1);
  }
  .wide {
    display: none;
  }
  .narrow {
    display: flex;
  }
}
</style>
