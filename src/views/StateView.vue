<script setup lang="ts">
import { computed } from 'vue'
import FindingsAbout from '../components/findings/FindingsAbout.vue'
import AnswerState from '../components/kit/AnswerState.vue'
import AppBadge from '../components/kit/AppBadge.vue'
import EmptyState from '../components/kit/EmptyState.vue'
import ListAndDetail from '../components/kit/ListAndDetail.vue'
import PanelCard from '../components/kit/PanelCard.vue'
import PlaceList from '../components/state/PlaceList.vue'
import WriteCard from '../components/state/WriteCard.vue'
import WriteTable from '../components/state/WriteTable.vue'
import { usePlacesStore } from '../stores/places'
import { useTraitsStore } from '../stores/traits'
import { counted, t } from '../ui/i18n'

const ROW_PX = 30
const MAX_ROWS = 10

const store = usePlacesStore()
const traits = useTraitsStore()
const findings = computed(() => (!store.findings.loading && store.findings.data) || [])
const height = computed(() => `${(Math.min(MAX_ROWS, store.history.total) + 1) * ROW_PX}px`)
</script>

<template>
  <EmptyState
    v-if="traits.all?.places === false"
    :title="t('story.state.none')"
    :hint="t('story.state.noneHint')"
  />
  <ListAndDetail
    v-else
    :chosen="store.chosen"
    :first="store.list.rowAt(0)?.id"
    :back="t('story.state.back')"
    @choose="store.choose"
  >
    <template #list>
      <div class="stack">
        <input
          v-model="store.text"
          class="input"
          type="search"
          :placeholder="t('story.state.search')"
          :aria-label="t('story.state.search')"
        />
      </div>
      <AnswerState :of="store.list.page">
        <PlaceList
          v-if="store.list.total > 0"
          :source="store.list"
          :selected="store.chosen"
          @open="store.choose"
          @search="store.text = $event"
        />
        <EmptyState v-else :title="t('common.noMatch')" :hint="t('common.noMatchHint')" />
      </AnswerState>
    </template>
    <AnswerState v-slot="{ data: { place, total } }" :of="store.history.page">
      <article v-if="place" class="page">
        <header>
          <h2>
            <span v-if="place.component" class="muted">{{ place.component }} › </span>{{ place.name }}
          </h2>
          <div class="row small muted">
            <AppBadge>{{ place.source }}</AppBadge>
            {{ counted('story.list.writes', total) }}
            <span v-if="place.skipped > 0"
              >· {{ counted('story.state.skipped', place.skipped) }} ·
              {{ t('story.state.skippedHint') }}</span
            >
          </div>
        </header>
        <FindingsAbout :findings="findings" />
        <PanelCard :title="t('story.state.history')" flush>
          <WriteTable
            v-if="total > 0"
            :style="{ height }"
            :source="store.history"
            :findings="findings"
            :selected="store.write.data?.write.number"
            @open="store.chooseWrite"
          />
          <EmptyState v-else :title="t('story.state.none')" :hint="t('common.noMatchHint')" />
        </PanelCard>
        <WriteCard v-if="store.write.data" v-bind="store.write.data" />
      </article>
      <EmptyState
        v-else
        :title="t('story.state.missing')"
        :hint="t('instruction.missingHint', { id: store.chosen })"
      />
    </AnswerState>
  </ListAndDetail>
</template>

<style scoped>
h2 {
  font: 600 var(--text-xl) / 1.4 var(--font-mono);
  overflow-wrap: anywhere;
}
</style>
