<script setup lang="ts">
import { useElementHover } from '@vueuse/core'
import { computed, useTemplateRef } from 'vue'
import { I18nT } from 'vue-i18n'
import type { OpenRequestSummary } from '../../analysis/network/network-summary'
import { formatDuration } from '../../ui/format'
import { counted } from '../../ui/i18n'
import { STUCK_MS } from '../../ui/request-kinds'
import { phaseColor } from '../../ui/theme'
import ColorLabel from '../kit/ColorLabel.vue'
import InstructionLink from '../kit/InstructionLink.vue'
import LeadAnswer from '../kit/LeadAnswer.vue'
import { placeName, requestLabel } from './requests'

interface OpenRow {
  request: OpenRequestSummary
  phase: string
  time: number
}

const props = defineProps<{ open: { total: number; oldest: readonly OpenRequestSummary[] } }>()
const hovered = useElementHover(useTemplateRef('root'))
const rowsOf = ({ oldest }: typeof props.open): OpenRow[] =>
  oldest.flatMap((request) =>
    request.current
      ? { request, phase: request.current.phase, time: request.end - request.current.since }
      : [],
  )
const isStuck = ({ phase, time }: Pick<OpenRow, 'phase' | 'time'>): boolean =>
  phase !== 'PROVOKED' && time >= STUCK_MS
const hasStuck = (open: typeof props.open): boolean => rowsOf(open).some(isStuck)
/** A resting pointer holds the list still for reading, but "Nothing is stuck" must go as soon as it is untrue. */
const steady = computed<typeof props.open>((shown) =>
  shown && hovered.value && (hasStuck(shown) || !hasStuck(props.open)) ? shown : props.open,
)
const rows = computed(() => rowsOf(steady.value))
const stuck = computed(() => rows.value.find(isStuck))
const sentence = computed(() => {
  const isSilent = stuck.value?.phase === 'TTFB' && stuck.value.request.reusedConnection
  return isSilent ? 'network.answer.stuckOnReused' : 'network.answer.stuck'
})
</script>

<template>
  <div ref="root">
    <LeadAnswer class="sentence">
      <I18nT v-if="stuck" :keypath="sentence" scope="global">
        <template #request>
          <InstructionLink :id="stuck.request.instructionId">{{
            requestLabel(stuck.request, 60)
          }}</InstructionLink>
        </template>
        <template #phase>{{ placeName(stuck.phase) }}</template>
        <template #time>{{ formatDuration(stuck.time) }}</template>
      </I18nT>
      <template v-else>{{ counted('network.answer.flowing', steady.total) }}</template>
    </LeadAnswer>
    <ul class="requests">
      <li v-for="({ request, phase, time }, index) in rows" :key="index">
        <InstructionLink :id="request.instructionId" class="mono truncate">{{
          requestLabel(request)
        }}</InstructionLink>
        <span class="muted truncate">{{ request.instructionType }}</span>
        <ColorLabel class="truncate" :color="phaseColor(phase)">{{ placeName(phase) }}</ColorLabel>
        <span class="num" :class="{ danger: isStuck({ phase, time }) }">{{ formatDuration(time) }}</span>
      </li>
    </ul>
  </div>
</template>

<style scoped>
/* Both keep their height whatever is open, so that the page below stands still. */
.sentence {
  align-content: start;
  min-height: 50px;
}
.requests {
  height: 104px;
}
li {
  display: grid;
  grid-template-columns: minmax(0, 5fr) minmax(0, 3fr) minmax(0, 3fr) 64px;
  align-items: center;
  gap: var(--space-2);
  height: 26px;
  border-top: 1px solid var(--border);
}
.num {
  text-align: right;
}
@container page (max-width: 520px) {
  .sentence {
    min-height: 72px;
  }
  li {
    grid-template-columns: minmax(0, 5fr) minmax(0, 3fr) 64px;
  }
  li > .muted {
    display: none;
  }
}
</style>
