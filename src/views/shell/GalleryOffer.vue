<script setup lang="ts">
import { useI18n } from 'vue-i18n'
import AppButton from '../../components/kit/AppButton.vue'
import AppNotice from '../../components/kit/AppNotice.vue'
import { useGalleryStore } from '../../stores/gallery'

const { t } = useI18n()
const gallery = useGalleryStore()
</script>

<template>
  <AppNotice v-if="gallery.offered">
    {{ t('story.gallery.offer') }}
    <template #actions>
      <AppButton variant="primary" @click="gallery.open">{{ t('story.gallery.open') }}</AppButton>
    </template>
  </AppNotice>
</template>
