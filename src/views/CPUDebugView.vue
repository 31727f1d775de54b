<script setup lang="ts">
import { computed, useTemplateRef, watch, watchEffect } from 'vue'
import { useI18n } from 'vue-i18n'
import { RouterView, useRoute } from 'vue-router'
import { useUrlStore } from '../stores/url'
import PanelNav from './shell/PanelNav.vue'
import SidePane from './shell/SidePane.vue'

const { t } = useI18n()
const route = useRoute()
const url = useUrlStore()
const main = useTemplateRef('main')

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
      <PanelNav />
    </header>
    <div class="panes">
      <main ref="main" tabindex="0">
        <h1 class="visually-hidden">{{ title }}</h1>
        <RouterView />
      </main>
      <SidePane v-if="url.instruction" :id="url.instruction" @close="url.openInstruction(undefined)" />
    </div>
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
  container: page / size;
  isolation: isolate;
}
</style>
