<script setup lang="ts">
import { computed } from 'vue'
import { useI18n } from 'vue-i18n'
import type { UnfinishedInstruction } from '../../logging/analysis/overview/in-flight'
import { formatDuration, nameOf } from '../../ui/format'
import { STUCK_MS } from '../../ui/request-kinds'
import { phaseColor, stageColor } from '../../ui/theme'
import AppBadge from '../kit/AppBadge.vue'
import DataTable from '../kit/DataTable.vue'
import InstructionLink from '../kit/InstructionLink.vue'
import type { Column } from '../kit/types'

defineProps<{ rows: UnfinishedInstruction[]; selected?: string }>()
const emit = defineEmits<{ open: [id: string] }>()
const { t } = useI18n()

const columns = computed<Column<UnfinishedInstruction>[]>(() => [
  { key: 'type', label: t('common.instruction') },
  { key: 'where', label: t('overview.inFlight.where') },
  {
    key: 'age',
    label: t('overview.inFlight.age'),
    numeric: true,
    width: 92,
    text: (row) => `${row.interrupted ? '≥ ' : ''}${formatDuration(row.age)}`,
  },
])

const isStuck = ({ phase, interrupted }: UnfinishedInstruction): boolean =>
  !interrupted && phase !== null && phase.length >= STUCK_MS

function detailOf({ phase, waitingFor, resources, interrupted }: UnfinishedInstruction): string {
  if (interrupted) return nameOf('status', 'interrupted')
  if (phase) return `${phase.name} · ${formatDuration(phase.length)}`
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
    :selected="selected"
    @open="emit('open', $event.id)"
  >
    <template #type="{ row }"
      ><InstructionLink :id="row.id" :type="row.type" /><AppBadge
        v-if="isStuck(row)"
        class="stuck"
        tone="danger"
        >{{ t('overview.inFlight.stuck') }}</AppBadge
      ></template
    >
    <template #where="{ row }">
      <span
        class="swatch"
        :style="{ background: row.phase ? phaseColor(row.phase.name) : stageColor(row.stage ?? '') }"
      />
      {{
        row.phase
          ? nameOf('phase', row.phase.name)
          : row.stage
            ? nameOf('stage', row.stage)
            : t('common.unknown')
      }}
      <span class="muted small num">{{ detailOf(row) }}</span>
    </template>
  </DataTable>
</template>

<style scoped>
.swatch {
  margin-right: 3px;
}
.stuck {
  margin-left: var(--space-2);
}
</style>
