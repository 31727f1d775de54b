<script setup lang="ts">
import { computed } from 'vue'
import { i18n, t } from '../../ui/i18n'
import AppDialog from '../../components/kit/AppDialog.vue'

const TITLES: Record<string, string> = { shell: 'shell.keys.everywhere', story: 'common.nav.stories' }

const open = defineModel<boolean>('open', { required: true })

/** Any area of the messages may list keys of its own under `shortcuts`. */
const groups = computed(() =>
  Object.entries<{ shortcuts?: object }>(i18n.global.getLocaleMessage('en'))
    .filter(([, messages]) => messages.shortcuts)
    .sort(([a], [b]) => Number(b === 'shell') - Number(a === 'shell'))
    .map(([area, { shortcuts = {} }]) => ({
      title: t(TITLES[area] ?? `common.nav.${area}`),
      rows: Object.keys(shortcuts).map((name) => ({
        keys: t(`${area}.shortcuts.${name}.keys`).split(' '),
        does: t(`${area}.shortcuts.${name}.does`),
      })),
    })),
)
</script>

<template>
  <AppDialog v-model:open="open" :title="t('shell.keys.title')">
    <section v-for="(group, index) in groups" :key="index">
      <h3 class="muted small">{{ group.title }}</h3>
      <dl>
        <div v-for="{ keys, does } in group.rows" :key="does">
          <dt>{{ does }}</dt>
          <dd>
            <kbd v-for="key in keys" :key="key">{{ key }}</kbd>
          </dd>
        </div>
      </dl>
    </section>
  </AppDialog>
</template>

<style scoped>
dl > div {
  display: flex;
  align-items: center;
  justify-content: space-between;
  gap: var(--space-4);
  min-height: 28px;
}
dd {
  display: flex;
  flex: none;
  gap: var(--space-1);
}
</style>
