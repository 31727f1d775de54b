<script setup lang="ts">
import { refAutoReset } from '@vueuse/core'
import { computed, useTemplateRef, watch } from 'vue'
import { useRoute, useRouter } from 'vue-router'
import AppButton from '../../components/kit/AppButton.vue'
import AppIcon from '../../components/kit/AppIcon.vue'
import AppMenu from '../../components/kit/AppMenu.vue'
import PanelLink from '../../components/kit/PanelLink.vue'
import type { MenuGroup } from '../../components/kit/types'
import { t } from '../../ui/i18n'
import { panelLocation } from '../../ui/locations'
import { AIMING_MS } from '../../ui/steady'
import { TOOLS, usePanels } from './use-panels'

const route = useRoute()
const router = useRouter()
// New data brings new tabs, which must not push aside the one that is about to be clicked.
const aiming = refAutoReset(false, AIMING_MS)
const { tabs, quiet } = usePanels(() => aiming.value)
const list = useTemplateRef('list')

const itemOf = (name: string): MenuGroup['items'][number] => ({
  label: t(`common.nav.${name}`),
  run: () => void router.push(panelLocation(route.query, name)),
})
const more = computed<MenuGroup[]>(() => [
  { items: TOOLS.map(itemOf) },
  ...(quiet.value.length > 0 ? [{ label: t('common.quietPanels'), items: quiet.value.map(itemOf) }] : []),
])

watch(
  [() => route.name, list, () => tabs.value.join()],
  () => list.value?.querySelector('[aria-current]')?.scrollIntoView({ block: 'nearest', inline: 'center' }),
  { flush: 'post' },
)
</script>

<template>
  <nav :aria-label="t('shell.panels')" @pointermove="aiming = true" @pointerleave="aiming = false">
    <div ref="list" class="tabs">
      <div v-for="(group, index) in tabs" :key="index" class="group">
        <PanelLink v-for="name in group" :key="name" :panel="name">{{ t(`common.nav.${name}`) }}</PanelLink>
      </div>
    </div>
    <AppMenu :groups="more" align="start">
      <AppButton class="more" variant="ghost" :label="t('common.morePanels')">
        {{ t('common.more') }}<AppIcon name="chevron-down" :size="12" />
      </AppButton>
    </AppMenu>
  </nav>
</template>

<style scoped>
nav {
  display: flex;
  align-items: center;
  padding: 0 var(--space-2);
}
.tabs {
  display: flex;
  overflow-x: auto;
  scrollbar-width: none;
  /* A shadow at the right edge while there are more tabs to scroll to. */
  background:
    linear-gradient(to left, var(--surface) 50%, transparent) right / 32px 100% no-repeat local,
    linear-gradient(to left, var(--border-strong), transparent) right 1px center / 12px 60% no-repeat scroll;
}
.group {
  display: flex;
  align-items: center;
}
.group + .group::before {
  content: '';
  height: 14px;
  margin: 0 6px;
  border-left: 1px solid var(--border-strong);
}
nav .more {
  gap: 2px;
  font-size: inherit;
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
