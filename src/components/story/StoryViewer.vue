<script setup lang="ts">
import { RouterLink, useRoute } from 'vue-router'
import type { ShownFinding } from '../../analysis/story/shown-findings'
import type { Story } from '../../analysis/story/story'
import { formatDateTime, formatDuration, formatTime } from '../../ui/format'
import { t } from '../../ui/i18n'
import { term, timelineLocation } from '../../ui/locations'
import { spendColor } from '../../ui/theme'
import { padded } from '../../ui/time-window'
import { rootName } from '../../phrasing/roots'
import { whereTimeWent } from '../../phrasing/story'
import FindingsAbout from '../findings/FindingsAbout.vue'
import SentenceText from '../instruction/SentenceText.vue'
import ColorLabel from '../kit/ColorLabel.vue'
import LeadAnswer from '../kit/LeadAnswer.vue'
import PanelCard from '../kit/PanelCard.vue'
import QueryLink from '../kit/QueryLink.vue'
import RootLink from '../kit/RootLink.vue'
import StoryMarks from './StoryMarks.vue'
import StoryTree from './StoryTree.vue'

defineProps<{ story: Story; findings: readonly ShownFinding[]; selected?: string }>()
const route = useRoute()
</script>

<template>
  <article class="page">
    <header>
      <h2>{{ rootName(story.root) }}</h2>
      <div class="row small">
        <StoryMarks :story="story" />
        <span class="muted num" :title="formatDateTime(story.start)">{{
          formatTime(story.start, 'ms')
        }}</span>
        <span v-if="story.startedBy" class="muted"
          >· {{ t('story.startedBy') }} <RootLink class="starter" :root="story.startedBy"
        /></span>
        <span class="row links">
          <QueryLink v-if="story.instructions > 0" :query="term('root', story.root.id)">{{
            t('findings.showInstructions')
          }}</QueryLink>
          <RouterLink :to="timelineLocation(route.query, undefined, padded(story, 0.1, 0.1))">{{
            t('instruction.onTimeline')
          }}</RouterLink>
        </span>
      </div>
    </header>
    <LeadAnswer><SentenceText :of="whereTimeWent(story)" /></LeadAnswer>
    <FindingsAbout :findings="findings" />
    <PanelCard :title="t('story.tree')" flush>
      <template #actions>
        <ColorLabel
          v-for="{ spend, time } in story.spent"
          :key="spend"
          class="share num"
          :color="spendColor(spend)"
        >
          <span class="muted">{{ t(`story.spend.${spend}`) }}</span> {{ formatDuration(time) }}
        </ColorLabel>
      </template>
      <StoryTree :story="story" :findings="findings" :selected="selected" />
    </PanelCard>
    <p
      v-if="story.root.kind === 'interaction' && !story.nodes.some(({ what }) => what === 'paint')"
      class="muted small"
    >
      {{ t('story.untimed') }}
    </p>
  </article>
</template>

<style scoped>
h2 {
  font-size: var(--text-xl);
  line-height: 1.3;
  overflow-wrap: anywhere;
}
.starter {
  text-decoration: underline;
}
.links {
  gap: var(--space-4);
  margin-left: auto;
  line-height: 24px;
}
.share {
  margin-right: var(--space-1);
}
</style>
