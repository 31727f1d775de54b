<script setup lang="ts">
import { computed, reactive } from 'vue'
import AppButton from '../../components/kit/AppButton.vue'
import AppNotice from '../../components/kit/AppNotice.vue'
import type { Notice } from '../../logging/client/types'
import { failureText } from '../../stores/failure-text'
import { useFilesStore } from '../../stores/files'
import { useForwardingStore } from '../../stores/forwarding'
import { useLoggerStore } from '../../stores/logger'
import { formatCount, recordingName } from '../../ui/format'
import { counted, t } from '../../ui/i18n'

const UNSTORED: Notice['kind'][] = ['quota', 'unavailable', 'blocked', 'newer-database']
const ROUTINE: Notice['kind'][] = ['pruned', 'pruned-recordings', 'deleted']

const logger = useLoggerStore()
const files = useFilesStore()
const forwarding = useForwardingStore()

function sentencesOf({ kind, count, detail = '', ofWriter }: Notice): string[] {
  const text = t(`shell.storage.${kind}`, {
    count: formatCount(count),
    name: recordingName({ name: detail }),
  })
  if (kind === 'damaged' || kind === 'dropped')
    return [text, t('shell.storage.count', { count: formatCount(count) })]
  if (!UNSTORED.includes(kind)) return [text]
  if (!ofWriter) return logger.status?.memoryOnly ? [text, t('shell.storage.memoryOnly')] : [text]
  if (logger.recording?.device) return [t('shell.storage.onDevice'), text]
  return [text, t(logger.live ? 'shell.storage.writerMemoryOnly' : 'shell.storage.lastCopy')]
}

// One that is dismissed comes back for another recording, and once its count has doubled.
const dismissed = reactive(new Set<string>())
const keyOf = ({ kind, count = 1, detail }: Notice): string =>
  kind === 'deleted' ? `${kind} ${detail}` : `${kind} ${logger.recordingId} ${Math.floor(Math.log2(count))}`

const notices = computed(() =>
  (logger.status?.notices ?? [])
    .map((notice) => ({
      key: keyOf(notice),
      tone: ROUTINE.includes(notice.kind) ? ('info' as const) : ('warning' as const),
      text: sentencesOf(notice).join(' '),
      // For other notices, the error would only repeat the notice.
      detail: ['unavailable', 'worker-failed'].includes(notice.kind) ? failureText(notice.detail ?? '') : '',
      offersExport: UNSTORED.includes(notice.kind) && logger.status?.memoryOnly,
    }))
    .filter(({ key }) => !dismissed.has(key)),
)

const forwardingTroubles = computed(() =>
  Object.entries({ own: forwarding.status, writer: forwarding.writerStatus }).flatMap(([who, status]) => {
    if (!status || (!status.problem && status.dropped + status.resent === 0)) return []
    const { problem, dropped, resent } = status
    const key = `forwarding ${who} ${problem?.kind} ${dropped > 0} ${resent > 0}`
    const sentences = [
      who === 'writer' && t('forwarding.ofWriter'),
      problem && t(`forwarding.problem.${problem.kind}`, problem),
      dropped > 0 && counted('forwarding.droppedSome', dropped),
      resent > 0 && !problem && counted('forwarding.resentSome', resent),
    ]
    return dismissed.has(key) ? [] : { key, text: sentences.filter(Boolean).join(' ') }
  }),
)
</script>

<template>
  <AppNotice v-for="{ key, tone, text, detail, offersExport } in notices" :key="key" :tone="tone">
    {{ text }}
    <span v-if="detail" class="muted">{{ detail }}</span>
    <template #actions>
      <AppButton v-if="offersExport" icon="download" @click="files.exportAs('fcpu')">
        {{ t('shell.storage.export') }}
      </AppButton>
      <AppButton variant="ghost" icon="close" :label="t('shell.dismiss')" @click="dismissed.add(key)" />
    </template>
  </AppNotice>
  <AppNotice v-for="{ key, text } in forwardingTroubles" :key="key" tone="warning">
    {{ text }}
    <template #actions>
      <AppButton @click="forwarding.dialogOpen = true">{{ t('forwarding.details') }}</AppButton>
      <AppButton variant="ghost" icon="close" :label="t('shell.dismiss')" @click="dismissed.add(key)" />
    </template>
  </AppNotice>
</template>
