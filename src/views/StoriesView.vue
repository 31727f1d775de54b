<script setup lang="ts">
import { optionsOf, t } from '../ui/i18n'
import AnswerState from '../components/kit/AnswerState.vue'
import EmptyState from '../components/kit/EmptyState.vue'
import ListAndDetail from '../components/kit/ListAndDetail.vue'
import SegmentedControl from '../components/kit/SegmentedControl.vue'
import StoryList from '../components/story/StoryList.vue'
import StoryViewer from '../components/story/StoryViewer.vue'
import { useStoriesStore } from '../stores/stories'
import { useTraitsStore } from '../stores/traits'
import { useUrlStore } from '../stores/url'

const store = useStoriesStore()
const traits = useTraitsStore()
const url = useUrlStore()
</script>

<template>
  <EmptyState
    v-if="traits.all?.roots === false"
    :title="t('story.list.none')"
    :hint="t('story.list.noneHint')"
  />
  <ListAndDetail
    v-else
    :chosen="store.chosen"
    :first="store.first.loading ? undefined : (store.first.data ?? store.list.rowAt(0)?.root.id)"
    :back="t('story.list.back')"
    @choose="store.choose"
  >
    <template #list>
      <div class="row choices">
        <SegmentedControl
          v-model="store.which"
          :label="t('story.list.which')"
          :options="optionsOf('story.list', ['user', 'all'])"
        />
        <SegmentedControl
          v-model="store.order"
          :label="t('common.order')"
          :options="optionsOf('common', ['newest', 'longest'])"
        />
      </div>
      <AnswerState :of="store.list.page">
        <StoryList
          v-if="store.list.total > 0"
          :source="store.list"
          :blamed="store.blamed.data"
          :selected="store.chosen"
          @open="store.choose"
        />
        <EmptyState
          v-else
          :title="t('story.list.none')"
          :hint="t(store.which === 'all' ? 'common.noMatchHint' : 'story.list.noneByUser')"
        />
      </AnswerState>
    </template>
    <AnswerState v-slot="{ data }" :of="store.story">
      <StoryViewer
        v-if="data"
        :story="data"
        :findings="(!store.findings.loading && store.findings.data) || []"
        :selected="url.instruction"
      />
      <EmptyState
        v-else
        :title="t('story.missing')"
        :hint="t('instruction.missingHint', { id: store.chosen })"
      />
    </AnswerState>
  </ListAndDetail>
</template>

<style scoped>
.choices {
  justify-content: space-between;
}
</style>
