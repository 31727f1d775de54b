<script setup lang="ts">
import { computed } from 'vue'
import AnswerState from '../components/kit/AnswerState.vue'
import AppBadge from '../components/kit/AppBadge.vue'
import AppButton from '../components/kit/AppButton.vue'
import AppIcon from '../components/kit/AppIcon.vue'
import EmptyState from '../components/kit/EmptyState.vue'
import PanelCard from '../components/kit/PanelCard.vue'
import SegmentedControl from '../components/kit/SegmentedControl.vue'
import type { Sort as TableSort } from '../components/kit/types'
import EventResultTable from '../components/query/EventResultTable.vue'
import InstructionQueryBuilder from '../components/query/InstructionQueryBuilder.vue'
import InstructionResultTable from '../components/query/InstructionResultTable.vue'
import { quotedReading } from '../logging/client/query-language'
import type { ExportSelection } from '../formats/export/selected'
import type { Sort } from '../query/select-instructions'
import { useQueryStore } from '../stores/query'
import { useTraitsStore } from '../stores/traits'
import { useUrlStore } from '../stores/url'
import type { Asked } from '../ui/asked'
import { formatDuration } from '../ui/format'
import { counted, optionsOf, t } from '../ui/i18n'
import QueryLibrary from './query/QueryLibrary.vue'
import ExportMenu from './shell/ExportMenu.vue'

const store = useQueryStore()
const traits = useTraitsStore()
const url = useUrlStore()

const list = computed(() => store[store.results])
const page = computed<Asked<{ total: number }>>(() => list.value.page)
/** A query with a mistake does not run, so the rows are still those of the one before. */
const isOld = computed(() => store.runnable && store.mistakes.length > 0)
const quoted = computed(() => quotedReading(url.query))

const sort = computed<TableSort>({
  get: () => ({ key: store.sort.replace('-', ''), descending: store.sort.startsWith('-') }),
  set: ({ key, descending }) => (store.sort = `${descending ? '-' : ''}${key}` as Sort),
})

const summary = computed(() => {
  if (!page.value.data || isOld.value) return undefined
  const { total } = list.value
  const count = counted(`query.count.${store.results}`, total)
  const { p50 = null, p95 = null } = store.instructions.page.data ?? {}
  return p50 === null ? count : `${count} · p50 ${formatDuration(p50)} · p95 ${formatDuration(p95)}`
})

/** The export ends at the instant that the list on screen reaches, so that a paused list is exported as it stands. */
const result = computed<ExportSelection>(() => ({
  query: url.query,
  results: store.results,
  sort: store.sort,
  range: list.value.page.answered?.range,
  resultId: store.results === 'instructions' ? store.instructions.page.data?.resultId : undefined,
}))
</script>

<template>
  <div class="page screen">
    <QueryLibrary />
    <InstructionQueryBuilder
      :model-value="store.text"
      :mistakes="store.mistakes"
      :vocabulary="store.vocabulary.data ?? {}"
      @update:model-value="store.edit"
      @submit="store.submit"
    />
    <PanelCard class="results" :class="{ old: isOld }" :title="t('query.results')" :hint="summary" flush>
      <template #actions>
        <AppBadge v-if="isOld" tone="warning" role="status">{{ t('query.old') }}</AppBadge>
        <SegmentedControl
          v-model="store.results"
          :label="t('query.resultsAre')"
          :options="optionsOf('common', ['instructions', 'events'])"
        />
        <ExportMenu :result="result">
          <AppButton :disabled="list.total === 0 || page.loading || store.text.trim() !== url.query.trim()">
            {{ t('query.export') }} <AppIcon name="chevron-down" :size="12" />
          </AppButton>
        </ExportMenu>
      </template>
      <EmptyState v-if="!store.runnable" :title="t('query.broken')" :hint="t('query.brokenHint')" />
      <AnswerState v-else :of="page">
        <EmptyState v-if="list.total === 0 && !url.query && !url.range" />
        <EmptyState
          v-else-if="list.total === 0"
          :title="t('query.nothing')"
          :hint="t(quoted ? 'query.quoteHint' : 'query.nothingHint')"
        >
          <AppButton v-if="quoted" variant="primary" @click="store.edit(quoted)">{{
            t('query.useInstead', { word: quoted })
          }}</AppButton>
          <AppButton v-if="url.range" @click="url.setRange(undefined)">{{
            t('shell.strip.clear')
          }}</AppButton>
        </EmptyState>
        <InstructionResultTable
          v-else-if="store.results === 'instructions'"
          v-model:sort="sort"
          class="table"
          :source="store.instructions"
          :pipeline="traits.pipeline"
          :roots="traits.all?.roots ?? false"
          :scale="store.instructions.page.data?.scale ?? undefined"
        />
        <EventResultTable v-else v-model:sort="sort" class="table" :source="store.events" />
      </AnswerState>
    </PanelCard>
  </div>
</template>

<style scoped>
.screen {
  grid-template-rows: auto auto minmax(320px, 1fr);
  height: 100cqh;
}
.results .table {
  height: 100%;
}
.old .table {
  filter: grayscale(1);
  --text: var(--text-muted);
  color: var(--text);
}
</style>
