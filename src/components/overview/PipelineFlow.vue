<script setup lang="ts">
import type { InFlight } from '../../analysis/overview/in-flight'
import { formatCount, nameOf } from '../../ui/format'
import { t } from '../../ui/i18n'
import { stageColor } from '../../ui/theme'
import AppTooltip from '../kit/AppTooltip.vue'
import QueryLink from '../kit/QueryLink.vue'

defineProps<{ stages: InFlight['stages'] }>()
const queryFor = (stage: string): string =>
  `status:inflight ${stage === 'INT' ? 'event:interrupt.registered' : `stage:${stage}`}`
</script>

<template>
  <ol class="flow">
    <li
      v-for="{ stage, count, commonestType } in stages"
      :key="stage"
      :style="{ '--stage': stageColor(stage) }"
    >
      <AppTooltip :text="t(`common.stageHint.${stage}`)">
        <QueryLink class="stage" :class="{ idle: count === 0 }" :query="queryFor(stage)" plain>
          <span class="small truncate"
            ><strong>{{ stage }}</strong> <span class="muted">{{ nameOf('stage', stage) }}</span></span
          >
          <span class="now">
            <span class="count num">{{ formatCount(count) }}</span>
            <span class="muted small truncate">{{
              stage === 'INT' && count > 0 ? t('overview.awaitingEcho') : commonestType
            }}</span>
          </span>
        </QueryLink>
      </AppTooltip>
    </li>
  </ol>
</template>

<style scoped>
.flow {
  display: grid;
  grid-template-columns: repeat(6, minmax(0, 1fr));
  gap: var(--space-1);
}
.stage {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  padding: var(--space-2) 10px 6px;
  border-top: 3px solid var(--stage);
  border-radius: 2px 2px var(--radius) var(--radius);
  background: color-mix(in srgb, var(--stage) 11%, var(--surface));
  text-decoration: none;
}
.idle {
  background: var(--bg);
}
.stage:hover {
  background: var(--surface-hover);
}
.now {
  display: flex;
  align-items: baseline;
  gap: var(--space-2);
}
.count {
  font-size: 18px;
  font-weight: 600;
}
.idle .count {
  color: var(--text-muted);
  font-weight: 400;
}
@container page (max-width: 720px) {
  .flow {
    grid-template-columns: repeat(3, minmax(0, 1fr));
  }
}
</style>
