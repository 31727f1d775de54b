<script setup lang="ts">
import { t } from '../../ui/i18n'
import AppButton from '../../components/kit/AppButton.vue'
import EmptyState from '../../components/kit/EmptyState.vue'
import { useDemoStore } from '../../stores/demo'
import { lacksToken } from '../../stores/dev-server'
import { useFilesStore } from '../../stores/files'
import { useGalleryStore } from '../../stores/gallery'
import { useOpenRecordingStore } from '../../stores/open-recording'
import { alreadyReported } from '../../stores/tasks'

const files = useFilesStore()
const gallery = useGalleryStore()
const demo = useDemoStore()
const mode = useOpenRecordingStore().watching ? 'watch' : 'empty'
const hint = lacksToken() ? 'tokenHint' : `${mode}Hint`
</script>

<template>
  <div class="start">
    <EmptyState :title="t(`shell.start.${mode}`)" :hint="t(`shell.start.${hint}`)">
      <AppButton icon="upload" @click="files.pick">{{ t('shell.start.import') }}</AppButton>
      <AppButton v-if="gallery.offered" @click="gallery.open">{{ t('story.gallery.open') }}</AppButton>
      <AppButton
        v-if="demo.offered"
        variant="primary"
        icon="play"
        @click="demo.choose(demo.settings, true).catch(alreadyReported)"
      >
        {{ t('shell.start.demo') }}
      </AppButton>
    </EmptyState>
  </div>
</template>

<style scoped>
.start {
  height: 70cqh;
  font-size: var(--text-lg);
}
</style>
