<script setup lang="ts">
import { computed, nextTick, onMounted, shallowRef, useId, useTemplateRef, watch } from 'vue'
import { RouterLink, useRoute, type RouteLocationRaw } from 'vue-router'
import type { ShownGroup } from '../../analysis/story/shown-findings'
import { formatDuration, formatTime } from '../../ui/format'
import { counted, t } from '../../ui/i18n'
import { storyLocation, term, timelineLocation } from '../../ui/locations'
import { isInDemoBundle } from '../../ui/source-lines'
import { padded } from '../../ui/time-window'
import { axisAround } from '../../phrasing/bars'
import { lineName, rootName } from '../../phrasing/roots'
import AppBadge from '../kit/AppBadge.vue'
import AppButton from '../kit/AppButton.vue'
import AppIcon from '../kit/AppIcon.vue'
import InferredBadge from '../kit/InferredBadge.vue'
import PlaceLink from '../kit/PlaceLink.vue'
import QueryLink from '../kit/QueryLink.vue'
import FindingExample from './FindingExample.vue'
import OutdatedBadge from './OutdatedBadge.vue'
import { toneOf } from './present'

const props = defineProps<{
  group: ShownGroup
  unfolded: boolean
  /** This is the group that the URL names, with the id of its example if it names one. */
  chosen?: { example?: string }
}>()
const emit = defineEmits<{ choose: [example: string] }>()
const route = useRoute()
const id = useId()
const card = useTemplateRef('card')

const open = shallowRef(props.unfolded)
async function reveal(): Promise<void> {
  if (!props.chosen) return
  open.value = true
  await nextTick()
  card.value?.scrollIntoView({ block: 'nearest' })
}
onMounted(reveal)
watch(() => props.chosen !== undefined, reveal)

// New occurrences wait behind "N new", so that the example being read stays put.
const held = shallowRef(props.group)
const shownId = shallowRef(props.chosen?.example)
const fresh = computed(() => props.group.count - held.value.count)
const examples = computed(() =>
  held.value.examples.map(
    (old) => props.group.examples.find((one) => one.findingId === old.findingId) ?? old,
  ),
)
const index = computed(() =>
  Math.max(
    0,
    examples.value.findIndex((one) => one.findingId === shownId.value || one.id === shownId.value),
  ),
)
const example = computed(() => examples.value[index.value])
watch(
  () => props.group,
  (group) => {
    const isComplete = group.examples.length === group.count
    const someEnded =
      isComplete &&
      held.value.examples.some((old) => !group.examples.some((one) => one.findingId === old.findingId))
    if (open.value && fresh.value >= 0 && !someEnded) return
    shownId.value = open.value ? example.value.findingId : undefined
    held.value = group
  },
)

const subject = computed(() => {
  // A slow line is one group, whichever click reached it, so it is named after the click that is shown.
  const { lanes } = example.value
  const lane =
    props.group.kind === 'slow-interaction'
      ? lanes.at(0)
      : lanes.find(({ type }) => type === props.group.type)
  const root = lane?.root
  return root ? rootName(root) : props.group.type
})

function show(next: number): void {
  shownId.value = examples.value[next].findingId
  emit('choose', shownId.value)
}

function catchUp(): void {
  held.value = props.group
  show(0)
}

const onTimeline = computed((): RouteLocationRaw => {
  const { lanes } = example.value
  return timelineLocation(
    route.query,
    lanes.find(({ isRoot }) => !isRoot)?.id,
    padded(axisAround(lanes), 0.1, 0.1),
  )
})
</script>

<template>
  <article ref="card" class="card" :aria-labelledby="id">
    <h2>
      <button type="button" :aria-expanded="open" @click="open = !open">
        <AppIcon class="muted" :name="open ? 'chevron-down' : 'chevron-right'" />
        <span :id="id" class="title">
          {{ t(`findings.kind.${group.kind}`) }}
          <span class="type">{{ subject }}</span>
        </span>
        <span class="figures num">
          <span v-if="group.callSource && !open && !isInDemoBundle(group.callSource)" class="muted mono">{{
            lineName(group.callSource)
          }}</span>
          <span v-if="group.cost !== null" class="muted">{{
            t('findings.lost', { duration: formatDuration(group.cost) })
          }}</span>
          <span v-if="group.count > 1">{{ counted('findings.times', group.count) }}</span>
          <OutdatedBadge v-if="group.outdated" class="wide" />
          <AppBadge :tone="toneOf(group.severity)">{{
            t(`story.finding.severity.${group.severity}`)
          }}</AppBadge>
        </span>
      </button>
    </h2>
    <div v-if="open" class="stack body">
      <FindingExample :example="example" />
      <div class="row footer small">
        <template v-if="examples.length > 1">
          <AppButton
            icon="chevron-left"
            :label="t('findings.previous')"
            @click="show((index || examples.length) - 1)"
          />
          <AppButton
            icon="chevron-right"
            :label="t('findings.next')"
            @click="show((index + 1) % examples.length)"
          />
          <span class="num">{{ t('findings.example', { number: index + 1, count: examples.length }) }}</span>
        </template>
        <span class="num muted">{{ formatTime(example.time, 'ms') }}</span>
        <InferredBadge v-if="example.inferred" />
        <AppButton v-if="fresh > 0" @click="catchUp">{{ counted('common.fresh', fresh) }}</AppButton>
        <span class="links">
          <PlaceLink
            v-if="example.place"
            :id="example.place.id"
            :write="example.picture?.older.write.number"
            >{{ t('story.race.history') }}</PlaceLink
          >
          <RouterLink
            v-if="example.rootIds.length > 0"
            :to="storyLocation(route.query, example.rootIds[0])"
            >{{ t('story.finding.story') }}</RouterLink
          >
          <QueryLink v-if="group.instructionIds.length > 0" :query="term('id', ...group.instructionIds)">{{
            t('findings.showInstructions')
          }}</QueryLink>
          <RouterLink :to="onTimeline">{{ t('findings.showOnTimeline') }}</RouterLink>
        </span>
      </div>
    </div>
  </article>
</template>

<style scoped>
.card {
  scroll-margin: var(--space-4);
}
h2 button {
  display: flex;
  align-items: center;
  gap: var(--space-2);
  width: 100%;
  min-height: 42px;
  padding: 7px var(--space-4) 7px var(--space-3);
  border-radius: var(--radius-lg);
  text-align: left;
}
.title {
  flex: 1;
  min-width: 0;
  overflow-wrap: anywhere;
}
.type {
  display: inline-block;
  margin-left: var(--space-1);
  color: var(--text-muted);
  font-weight: 400;
}
.figures {
  display: flex;
  align-items: center;
  gap: var(--space-2);
}
.figures .muted {
  font-size: var(--text-sm);
  font-weight: 400;
}
.body {
  padding: 0 var(--space-4) var(--space-3);
}
.footer {
  min-height: var(--control-height);
}
.links {
  display: flex;
  flex-wrap: wrap;
  gap: 0 var(--space-4);
  margin-left: auto;
  line-height: 24px;
}
@container page (max-width: 720px) {
  .figures :is(.muted, .wide) {
    display: none;
  }
  .links {
    width: 100%;
  }
}
</style>
