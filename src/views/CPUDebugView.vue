<script setup lang="ts">
import { computed, defineAsyncComponent, provide, ref, toRef, useTemplateRef, watch, watchEffect } from 'vue'
import { RouterView, useRoute } from 'vue-router'
import RecordingStrip from '../components/shell/RecordingStrip.vue'
import { useDemoStore } from '../stores/demo'
import { useGalleryStore } from '../stores/gallery'
import { useOpenRecordingStore } from '../stores/open-recording'
import { useQuestion } from '../stores/question'
import { useUrlStore } from '../stores/url'
import { t } from '../ui/i18n'
import { paneCoversPanel } from '../ui/layout'
import { sourceFilesKey } from '../ui/source-lines'
import AppHeader from './shell/AppHeader.vue'
import FileIntake from './shell/FileIntake.vue'
import PanelNav from './shell/PanelNav.vue'
import ProvokeNotice from './shell/ProvokeNotice.vue'
import ShellNotices from './shell/ShellNotices.vue'
import ShortcutsDialog from './shell/ShortcutsDialog.vue'
import SidePane from './shell/SidePane.vue'
import { useKeptPlace } from './shell/use-kept-place'
import { useShortcuts } from './shell/use-shortcuts'

const DemoPane = defineAsyncComponent(() => import('./demo/DemoPane.vue'))

const route = useRoute()
const url = useUrlStore()
const recording = useOpenRecordingStore()
const activity = useQuestion('activity', () => ({}), { every: 1000 })
const demo = useDemoStore()
provide(sourceFilesKey, toRef(useGalleryStore(), 'files'))
const main = useTemplateRef('main')
useKeptPlace(main, () => url.instruction !== undefined)

const covered = computed(
  () => (demo.boardShown && !demo.roomy) || (url.instruction !== undefined && paneCoversPanel.value),
)

const helpOpen = ref(false)
useShortcuts(() => (helpOpen.value = true))

const title = computed(() => (route.name ? t(`common.nav.${String(route.name)}`) : ''))
watchEffect(() => (document.title = `${title.value} · FrontCPU DevTools`))
watch(
  () => route.path,
  () => main.value?.scrollTo({ top: 0 }),
)
</script>

<template>
  <div class="dashboard">
    <header class="top">
      <button type="button" class="popup skip" @click="main?.focus()">{{ t('shell.skip') }}</button>
      <AppHeader @help="helpOpen = true" />
      <div class="strip-row">
        <RecordingStrip
          v-if="activity.data"
          :activity="activity.data"
          :range="url.range"
          @select="url.setRange"
          @nudge="url.setRange($event, 'replace')"
        />
        <div v-else class="no-strip muted small">
          {{ activity.loading ? '' : t('shell.strip.empty') }}
        </div>
      </div>
      <PanelNav />
    </header>
    <ProvokeNotice />
    <ShellNotices />
    <div class="panes">
      <DemoPane v-if="demo.boardShown" />
      <main ref="main" tabindex="0" :inert="covered">
        <h1 class="visually-hidden">{{ title }}</h1>
        <RouterView v-if="!recording.opening" />
      </main>
      <SidePane
        v-if="url.instruction && !recording.opening"
        :id="url.instruction"
        @close="url.openInstruction(undefined)"
      />
    </div>
    <FileIntake />
    <ShortcutsDialog v-if="helpOpen" v-model:open="helpOpen" />
  </div>
</template>

<style scoped>
.dashboard {
  display: flex;
  flex-direction: column;
  height: 100%;
}
.top {
  border-bottom: 1px solid var(--border);
  background: var(--surface);
}
.skip {
  position: fixed;
  top: var(--space-1);
  left: var(--space-1);
  padding: var(--space-2) var(--space-3);
}
.skip:not(:focus) {
  translate: 0 -200%;
}
.strip-row {
  height: 30px;
  padding: 0 var(--space-2) 0 var(--space-4);
}
.no-strip {
  display: grid;
  place-content: center;
  height: 100%;
  margin-right: var(--space-2);
  border-radius: 4px;
  background: var(--bg);
}
.panes {
  position: relative;
  display: flex;
  flex: 1;
  min-height: 0;
}
main {
  position: relative;
  flex: 1;
  min-width: 0;
  overflow: auto;
  outline: none;
  container: page / size;
  isolation: isolate;
}
</style>
