<script setup lang="ts">
import { RouterLink, useRoute } from 'vue-router'
import type { ShownFinding } from '../../analysis/story/shown-findings'
import { formatDuration } from '../../ui/format'
import { counted, t } from '../../ui/i18n'
import { whatHappened } from '../../phrasing/findings'
import SentenceText from '../instruction/SentenceText.vue'
import SourceLink from '../instruction/SourceLink.vue'
import AppBadge from '../kit/AppBadge.vue'
import AppIcon from '../kit/AppIcon.vue'
import InferredBadge from '../kit/InferredBadge.vue'
import OutdatedBadge from './OutdatedBadge.vue'
import { groupLocation, toneOf } from './present'
import SeverityIcon from './SeverityIcon.vue'

/** Findings in a sentence each, with their lines. Each leads to its evidence. With `leading` the first is the page's answer. */
defineProps<{
  findings: readonly (ShownFinding & { count?: number; outdated?: boolean })[]
  leading?: boolean
}>()
const route = useRoute()
</script>

<template>
  <ul>
    <li
      v-for="({ key, kind, severity, example, count = 1, outdated }, index) in findings"
      :key="key"
      :class="{ first: leading && index === 0 }"
      :style="{ '--tone': `var(--${toneOf(severity)})` }"
    >
      <SeverityIcon class="icon" :severity="severity" />
      <RouterLink class="what" :to="groupLocation(route.query, key, example.findingId)">
        <strong>{{ t(`findings.kind.${kind}`) }}</strong>{{ ' '
        }}<SentenceText :of="whatHappened(example)" plain />
      </RouterLink>
      <div class="row facts small">
        <SourceLink v-if="example.callSource" class="line" :source="example.callSource" />
        <OutdatedBadge v-if="outdated ?? example.outdated" class="mark" />
        <InferredBadge v-if="example.inferred" class="mark" />
        <AppBadge v-if="example.provoked">{{ t('story.finding.provoked') }}</AppBadge>
        <span v-if="example.cost !== null" class="muted num">{{
          t('story.finding.cost', { time: formatDuration(example.cost) })
        }}</span>
        <span v-if="count > 1" class="muted num">{{ counted('findings.times', count) }}</span>
      </div>
      <span class="why small" aria-hidden="true"
        ><span>{{ t('story.finding.why') }}</span
        ><AppIcon name="chevron-right" :size="12"
      /></span>
    </li>
  </ul>
</template>

<style scoped>
li {
  position: relative;
  display: grid;
  grid-template: 'icon what why' auto '. facts why' auto / auto minmax(0, 1fr) auto;
  gap: 0 var(--space-2);
  padding: var(--space-2) var(--space-3) var(--space-2) var(--space-4);
  line-height: 1.55;
}
li + li {
  border-top: 1px solid var(--border);
}
li:hover {
  background: var(--surface-hover);
}
.first {
  padding-block: var(--space-3);
  box-shadow: inset 3px 0 var(--tone);
  font-size: var(--text-lg);
}
.icon {
  grid-area: icon;
}
.what {
  grid-area: what;
  max-width: 120ch;
  color: inherit;
  text-decoration: none;
  overflow-wrap: anywhere;
}
.what::after {
  content: '';
  position: absolute;
  inset: 0;
}
.what > strong:first-child {
  margin-right: var(--space-1);
  color: var(--tone);
  font-weight: 600;
}
.facts {
  grid-area: facts;
  gap: 0 var(--space-2);
}
.facts :is(.line, .mark) {
  position: relative;
  margin: 0;
}
.why {
  display: flex;
  grid-area: why;
  align-items: center;
  align-self: center;
  color: var(--accent);
}
@container page (max-width: 620px) {
  li {
    padding-inline: var(--space-3) var(--space-2);
  }
  .why > span {
    display: none;
  }
}
</style>
