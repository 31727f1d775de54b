<script setup lang="ts">
import { computed } from 'vue'
import type { Side } from '../../analysis/compare/compare'
import type { NamedPart, RecordingPart } from '../../analysis/compare/sample'
import type { RecordingInfo } from '../../logging/client/types'
import type { TimeRange } from '../../recording/scope'
import { formatCount, formatDateTime, formatDuration, formatTime, recordingName } from '../../ui/format'
import { t } from '../../ui/i18n'
import AppSelect from '../kit/AppSelect.vue'

const props = defineProps<{
  title: string
  side: Side
  recordings: readonly RecordingInfo[]
  parts: readonly NamedPart[]
  /** The header's time range, if it is one of this side's recording. */
  selection?: TimeRange
  found?: { range: TimeRange | null; count: number }
}>()
const emit = defineEmits<{ recording: [id: string]; part: [part: RecordingPart] }>()

const recordingOptions = computed(() => {
  const { recordings, side } = props
  const options = recordings.map(({ id, name, createdAt }) => ({
    value: id,
    label: recordings.some((other) => other.id !== id && other.name === name)
      ? `${recordingName({ name })} · ${formatDateTime(createdAt)}`
      : recordingName({ name }),
  }))
  const isGone = recordings.length > 0 && !recordings.some(({ id }) => id === side.recording)
  return isGone ? [...options, { value: side.recording ?? '', label: t('compare.gone') }] : options
})

const partOptions = computed(() => {
  const { part } = props.side
  return [
    ...props.parts.map((value) => ({ value, label: t(`compare.part.${value}`) })),
    ...(typeof part === 'string'
      ? []
      : [{ value: 'range', label: `${formatTime(part.start)} – ${formatTime(part.end)}` }]),
    {
      value: 'selection',
      label: t(props.selection ? 'compare.part.selection' : 'compare.part.noSelection'),
      disabled: !props.selection,
    },
  ]
})

function choosePart(value: string): void {
  const part = value === 'selection' ? props.selection : props.parts.find((name) => name === value)
  if (part) emit('part', part)
}
</script>

<template>
  <div class="side" role="group" :aria-label="title">
    <h2>{{ title }}</h2>
    <AppSelect
      :label="t('compare.recording', { side: title })"
      :options="recordingOptions"
      :model-value="side.recording ?? ''"
      @update:model-value="emit('recording', $event)"
    />
    <AppSelect
      :label="t('compare.partLabel', { side: title })"
      :options="partOptions"
      :model-value="typeof side.part === 'string' ? side.part : 'range'"
      @update:model-value="choosePart"
    />
    <p class="muted small">
      <template v-if="found?.range && found.count > 0">
        {{
          t('compare.size', {
            count: formatCount(found.count),
            duration: formatDuration(found.range.end - found.range.start),
            time: formatDateTime(found.range.start),
          })
        }}
      </template>
      <template v-else-if="found">{{ t('compare.noPart') }}</template>
    </p>
  </div>
</template>

<style scoped>
.side {
  display: grid;
  grid-template-columns: minmax(0, 3fr) minmax(0, 2fr);
  align-content: start;
  gap: var(--space-1) var(--space-2);
}
h2,
p {
  grid-column: 1 / -1;
}
p {
  min-height: 1lh;
}
</style>
