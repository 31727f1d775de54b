<script setup lang="ts">
import { computed } from 'vue'
import type { UnfinishedInstruction } from '../../analysis/overview/in-flight'
import { formatDuration, nameOf } from '../../ui/format'
import { t } from '../../ui/i18n'
import { phaseColor, spendColor, stageColor } from '../../ui/theme'
import { pauseReason } from '../../phrasing/answers'
import AppBadge from '../kit/AppBadge.vue'
import ColorLabel from '../kit/ColorLabel.vue'
import DataTable from '../kit/DataTable.vue'
import InstructionLink from '../kit/InstructionLink.vue'
import type { Column } from '../kit/types'
import { isStuck } from './answer'

defineProps<{ rows: UnfinishedInstruction[] }>()

const columns = computed<Column<UnfinishedInstruction>[]>(() => [
  { key: 'type', label: t('common.instruction') },
  { key: 'where', label: t('overview.inFlight.where') },
  {
    key: 'age',
    label: t('overview.inFlight.age'),
    numeric: true,
    width: 84,
    text: (row) => `${row.interrupted ? '≥ ' : ''}${formatDuration(row.age)}`,
  },
])

function whereabouts(row: UnfinishedInstruction): { name: string; color: string } {
  const { held, phase, stage, unanswered } = row
  if (held?.by === 'pause')
    return {
      name: t('overview.inFlight.paused', { reason: pauseReason(held.reason) }),
      color: spendColor('waiting'),
    }
  if (held) return { name: t('story.spend.provoked'), color: spendColor('provoked') }
  if (phase) return { name: nameOf('phase', phase.name), color: phaseColor(phase.name) }
  if (stage) return { name: nameOf('stage', stage), color: stageColor(stage) }
  if (unanswered !== null) return { name: t('overview.inFlight.unanswered'), color: spendColor('network') }
  return { name: t('common.unknown'), color: spendColor('waiting') }
}

function detailOf({ held, phase, waitingFor, resources, interrupted }: UnfinishedInstruction): string {
  if (interrupted) return nameOf('status', 'interrupted')
  if (held) return ''
  if (phase) return formatDuration(phase.length)
  if (waitingFor === 'slot') return t('overview.inFlight.forSlot')
  return waitingFor && resources.length > 0 ? t('overview.inFlight.for', { what: resources.join(', ') }) : ''
}
</script>

<template>
  <DataTable
    :label="t('overview.inFlight.title')"
    :columns="columns"
    :rows="rows"
    :row-key="(row) => row.id"
    :instruction-of="(row) => row.id"
  >
    <template #type="{ row }">
      <div class="name">
        <InstructionLink :id="row.id" class="truncate" :type="row.name" />
        <AppBadge v-if="isStuck(row)" tone="danger">{{ t('overview.inFlight.stuck') }}</AppBadge>
      </div>
    </template>
    <template #where="{ row }">
      <div class="where">
        <ColorLabel class="num" :color="whereabouts(row).color">{{ whereabouts(row).name }}</ColorLabel>
        <span class="muted small truncate">{{ detailOf(row) }}</span>
      </div>
    </template>
  </DataTable>
</template>

<style scoped>
.name,
.where {
  display: flex;
  align-items: baseline;
  gap: 0 6px;
}
@container (max-width: 480px) {
  .name,
  .where {
    flex-wrap: wrap;
    padding: 2px 0;
  }
  .name a {
    overflow-wrap: anywhere;
    white-space: normal;
  }
}
</style>
