<script setup lang="ts">
import { computed } from 'vue'
import { useRoute, useRouter } from 'vue-router'
import AppButton from '../../components/kit/AppButton.vue'
import AppIcon from '../../components/kit/AppIcon.vue'
import AppMenu from '../../components/kit/AppMenu.vue'
import type { MenuGroup } from '../../components/kit/types'
import type { RecordingInfo } from '../../logging/client/types'
import { useGalleryStore } from '../../stores/gallery'
import { useLoggerStore } from '../../stores/logger'
import { useOpenRecordingStore } from '../../stores/open-recording'
import { useUrlStore } from '../../stores/url'
import { formatCompact, recordingName } from '../../ui/format'
import { t } from '../../ui/i18n'
import { panelLocation } from '../../ui/locations'

const MAX_LISTED = 12

const route = useRoute()
const router = useRouter()
const logger = useLoggerStore()
const url = useUrlStore()
const gallery = useGalleryStore()
const store = useOpenRecordingStore()

const browserOf = ({ device }: RecordingInfo): string | undefined => device?.replace(/,.*/, '')

function hintOf(recording: RecordingInfo): string {
  const { own, live, format, events } = recording
  const kind = own ? 'thisTab' : live ? 'live' : format && 'imported'
  const size = t('shell.picker.events', { count: formatCompact(events) })
  return [browserOf(recording), kind && t(`shell.picker.${kind}`), size].filter(Boolean).join(' · ')
}

const groups = computed<MenuGroup[]>(() => [
  {
    items: store.all
      .filter((recording, index) => index < MAX_LISTED || recording.own)
      .map((recording) => ({
        label: recordingName(recording),
        hint: hintOf(recording),
        icon: recording.id === logger.recordingId ? 'check' : undefined,
        run: () => void store.pick(recording),
      })),
  },
  {
    items: [
      ...(store.watching && url.recording
        ? [{ label: t('shell.picker.follow'), run: () => void store.pick() }]
        : []),
      ...(gallery.offered && !gallery.isOpen
        ? [{ label: t('story.gallery.open'), run: () => void gallery.open() }]
        : []),
      {
        label: t('shell.picker.manage'),
        run: () => void router.push(panelLocation(route.query, 'recordings')),
      },
    ],
  },
])
</script>

<template>
  <AppMenu :groups="groups" align="start" @open="store.refresh">
    <AppButton class="picker">
      <span class="visually-hidden">{{ t('shell.picker.label') }}</span>
      <span class="truncate">{{
        logger.recording ? recordingName(logger.recording) : t('common.loading')
      }}</span>
      <span v-if="logger.recording?.device" class="truncate muted" :title="logger.recording.device">
        {{ browserOf(logger.recording) }}
      </span>
      <AppIcon class="muted" name="chevron-down" :size="12" />
    </AppButton>
  </AppMenu>
</template>

<style>
.button.button.picker {
  position: relative;
  flex: 0 1 auto;
  min-width: 0;
  max-width: 280px;
}
</style>
