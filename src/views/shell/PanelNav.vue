<script setup lang="ts">
import { useTemplateRef, watch } from 'vue'
import { useI18n } from 'vue-i18n'
import { useRoute } from 'vue-router'
import PanelLink from '../../components/kit/PanelLink.vue'
import { usePanelNames } from './panel-names'

const { t } = useI18n()
const route = useRoute()
const names = usePanelNames()
const nav = useTemplateRef('nav')

watch(
  [() => route.name, nav],
  () => nav.value?.querySelector('[aria-current]')?.scrollIntoView({ block: 'nearest', inline: 'center' }),
  { flush: 'post' },
)
</script>

<template>
  <nav ref="nav" :aria-label="t('shell.panels')">
    <PanelLink v-for="name in names" :key="name" :panel="name">{{ t(`common.nav.${name}`) }}</PanelLink>
  </nav>
</template>

<style scoped>
nav {
  display: flex;
  gap: 2px;
  padding: 0 var(--space-2);
  overflow-x: auto;
  scrollbar-width: none;
}
a {
  position: relative;
  padding: 9px 10px;
  color: var(--text-muted);
  font-weight: 500;
  text-decoration: none;
  white-space: nowrap;
}
a:hover,
a[aria-current] {
  color: var(--text);
}
a[aria-current]::after {
  content: '';
  position: absolute;
  inset: auto 10px 0;
  height: 2px;
  border-radius: 1px;
  background: var(--accent);
}
</style>
