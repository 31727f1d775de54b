<script setup lang="ts">
import { computed } from 'vue'
import type { Moment } from '../../analysis/timeline/moment'
import { nameOf } from '../../ui/format'
import { counted, t } from '../../ui/i18n'
import { term } from '../../ui/locations'
import { phaseColor, spendColor } from '../../ui/theme'
import { describeActivity, link } from '../../phrasing/answers'
import { say, type Sentence } from '../../phrasing/sentence'
import SentenceText from '../instruction/SentenceText.vue'
import ColorLabel from '../kit/ColorLabel.vue'
import InstructionLink from '../kit/InstructionLink.vue'
import PlaceLink from '../kit/PlaceLink.vue'
import QueryLink from '../kit/QueryLink.vue'
import { requestName } from '../../phrasing/request-name'
import MomentList from './MomentList.vue'

const { moment, imported } = defineProps<{ moment: Moment; imported: boolean; pipeline: boolean }>()
const shared = computed(() => ({ time: moment.time, imported }))

function phaseName(phase: string): string {
  if (phase === 'PROVOKED') return t('story.spend.provoked')
  return phase === 'UNTOLD' ? t('timeline.state.untold') : nameOf('phase', phase)
}

function describeWait({ activity, behind }: Moment['queued']['items'][number]): Sentence {
  const waiting = describeActivity(activity)
  return behind ? say('instruction.behind', { waiting, blocker: link(behind) }) : waiting
}
</script>

<template>
  <div class="lists">
    <MomentList
      v-if="moment.values.recorded"
      v-slot="{ item: { write } }"
      class="values"
      :title="t('story.state.values')"
      :of="moment.values"
      v-bind="shared"
    >
      <span class="value truncate">
        <PlaceLink :id="write.placeId" class="mono" :write="write.number">{{ write.place }}</PlaceLink>
        <span class="muted"> = </span><span class="mono" :title="write.after">{{ write.after }}</span>
      </span>
    </MomentList>
    <MomentList
      v-if="pipeline"
      v-slot="{ item }"
      :title="t('timeline.state.queued')"
      :of="moment.queued"
      v-bind="shared"
    >
      <InstructionLink :id="item.id" :type="item.type" />{{ ' ' }}
      <span class="muted quiet"><SentenceText :of="describeWait(item)" /></span>
    </MomentList>
    <MomentList
      v-if="pipeline"
      v-slot="{ item }"
      :title="t('timeline.state.locks')"
      :of="moment.locks"
      v-bind="shared"
    >
      <InstructionLink :id="item.id" :type="item.type" />{{ ' ' }}
      <span class="muted">{{ t(item.shared ? 'timeline.state.shares' : 'timeline.state.holds') }}</span>{{
        ' '
      }}
      <QueryLink :query="term('resource', item.resource)" plain>{{ item.resource }}</QueryLink>
      <span v-if="item.waiters > 0" class="waiters num">{{
        ` · ${counted('timeline.state.waiting', item.waiters)}`
      }}</span>
    </MomentList>
    <MomentList
      v-if="pipeline || moment.optimistic.recorded"
      v-slot="{ item }"
      :title="t('timeline.state.optimistic')"
      :of="moment.optimistic"
      v-bind="shared"
    >
      <InstructionLink :id="item.id" :type="item.type" /> {{ item.resources.join(', ') }}
      <span v-if="item.willRollBack" class="danger num">· {{ t('timeline.state.willRollBack') }}</span>
    </MomentList>
    <MomentList
      v-slot="{ item }"
      :title="t(pipeline ? 'timeline.state.network' : 'timeline.state.requests')"
      :of="moment.network"
      v-bind="shared"
    >
      <InstructionLink :id="item.id" :type="item.type" />{{ ' ' }}
      <ColorLabel
        class="num"
        :color="item.phase === 'PROVOKED' ? spendColor('provoked') : phaseColor(item.phase)"
        :title="requestName(item.request)"
        >{{ phaseName(item.phase) }}</ColorLabel
      >
      <span v-if="item.attempt > 1" class="muted num">{{
        ` · ${t('network.attempt', { number: item.attempt })}`
      }}</span>
    </MomentList>
  </div>
</template>

<style scoped>
.lists {
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(200px, 1fr));
  grid-auto-rows: 142px;
  gap: 1px;
  padding-top: 1px;
  background: var(--border);
}
.quiet :deep(a) {
  color: var(--text);
}
.value {
  display: block;
}
@container page (min-width: 561px) {
  .values {
    grid-column: span 2;
  }
}
.waiters {
  color: var(--warning);
}
@container page (max-width: 900px) {
  .lists {
    grid-template-columns: repeat(2, minmax(0, 1fr));
    grid-auto-rows: 116px;
  }
}
@container page (max-width: 560px) {
  .lists {
    grid-template-columns: minmax(0, 1fr);
    grid-auto-rows: minmax(60px, auto);
  }
}
</style>
