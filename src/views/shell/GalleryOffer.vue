<script setup lang="ts">
import { t } from '../../ui/i18n'
import AppButton from '../../components/kit/AppButton.vue'
import AppNotice from '../../components/kit/AppNotice.vue'
import { useGalleryStore } from '../../stores/gallery'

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
