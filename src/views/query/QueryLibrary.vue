<script setup lang="ts">
import { computed, ref, watch } from 'vue'
import AppButton from '../../components/kit/AppButton.vue'
import AppDialog from '../../components/kit/AppDialog.vue'
import AppIcon from '../../components/kit/AppIcon.vue'
import AppNotice from '../../components/kit/AppNotice.vue'
import type { Traits } from '../../analysis/overview/traits'
import { useQueryStore } from '../../stores/query'
import { useSavedQueriesStore } from '../../stores/saved-queries'
import { useTraitsStore } from '../../stores/traits'
import { t } from '../../ui/i18n'

const READY_MADE: { name: string; text: string; sort?: string; needs?: keyof Traits }[] = [
  { name: 'faulty', text: 'finding:error,warning' },
  { name: 'slow', text: 'duration>500ms', sort: '-duration' },
  { name: 'failed', text: 'status:failed' },
  { name: 'rolledBack', text: 'rolledback:true', needs: 'optimistic' },
  { name: 'blocked', text: 'wait>=10ms', sort: '-wait', needs: 'pipeline' },
  { name: 'inFlight', text: 'status:inflight', sort: 'start' },
]

const query = useQueryStore()
const saved = useSavedQueriesStore()

const traits = useTraitsStore()
const readyMade = computed(() => READY_MADE.filter(({ needs }) => !needs || traits.all?.[needs]))

const text = computed(() => query.text.trim())
const naming = ref(false)
const name = ref('')

const chosenName = computed(() => name.value.trim() || text.value)
const replacing = ref<string>()
watch([chosenName, naming], () => (replacing.value = undefined))

function save(): void {
  const taken = saved.queries.find((other) => other.name === chosenName.value)
  if (taken && replacing.value === undefined) {
    replacing.value = taken.text
    return
  }
  const results = query.results === 'events' ? 'events' : undefined
  saved.save({ name: chosenName.value, text: text.value, sort: query.sort, results })
  naming.value = false
  name.value = ''
}
</script>

<template>
  <div class="row library" role="group" :aria-label="t('query.library')">
    <span v-for="ready in readyMade" :key="ready.name" class="pill">
      <button
        type="button"
        :title="ready.text"
        :aria-pressed="text === ready.text"
        @click="query.load(text === ready.text ? { text: '' } : ready)"
      >
        {{ t(`query.ready.${ready.name}`) }}
      </button>
    </span>
    <span v-for="own in saved.queries" :key="own.name" class="pill">
      <button
        type="button"
        class="truncate"
        :title="own.text"
        :aria-pressed="text === own.text"
        @click="query.load(own)"
      >
        <AppIcon name="bookmark" :size="11" /> {{ own.name }}
      </button>
      <button
        type="button"
        class="forget"
        :aria-label="t('query.forget', { name: own.name })"
        @click="saved.remove(own.name)"
      >
        <AppIcon name="close" :size="11" />
      </button>
    </span>
    <AppButton
      class="save"
      :label="t('query.save')"
      variant="ghost"
      icon="bookmark"
      :disabled="!text || query.mistakes.length > 0"
      @click="naming = true"
    >
      <span class="words">{{ t('query.save') }}</span>
    </AppButton>

    <AppDialog v-model:open="naming" :title="t('query.save')" @submit="save">
      <AppNotice v-if="saved.newer" tone="warning">{{ t('query.savedByNewer') }}</AppNotice>
      <template v-else>
        <code>{{ text }}</code>
        <label class="field">
          <span>{{ t('query.name') }}</span>
          <input v-model="name" class="input" maxlength="80" />
        </label>
        <AppNotice v-if="replacing !== undefined" tone="warning">
          {{ t('query.nameInUse', { name: chosenName }) }} <code>{{ replacing }}</code>
        </AppNotice>
      </template>
      <template #actions>
        <AppButton variant="primary" type="submit" :disabled="saved.newer">{{
          t(replacing === undefined ? 'query.confirmSave' : 'query.replace')
        }}</AppButton>
      </template>
    </AppDialog>
  </div>
</template>

<style scoped>
.library {
  gap: 6px;
}
.pill {
  display: flex;
  max-width: 220px;
  border: 1px solid var(--border);
  border-radius: 14px;
  background: var(--surface);
  font-size: var(--text-sm);
  font-weight: 500;
}
.pill:hover {
  border-color: var(--border-strong);
}
.pill:has([aria-pressed='true']) {
  border-color: var(--accent);
  background: var(--accent-soft);
  color: var(--accent);
}
.pill button {
  height: 24px;
  padding: 0 10px;
  border-radius: 14px;
}
.pill .forget {
  flex: 0 0 24px;
  margin-left: -8px;
  padding: 0;
  color: var(--text-muted);
}
.save {
  margin-left: auto;
}
@container page (max-width: 520px) {
  .words {
    display: none;
  }
  .library .save {
    padding: 0 var(--space-1);
  }
  .pill button {
    padding: 0 var(--space-2);
  }
}
</style>
