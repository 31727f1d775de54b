<script setup lang="ts">
import type { Asked } from '../../ui/asked'
import { t } from '../../ui/i18n'
import AppButton from '../kit/AppButton.vue'
import AppNotice from '../kit/AppNotice.vue'
import ProgressBar from '../kit/ProgressBar.vue'

/** Says that the answer on screen is of a part of the recording, while the full one is on its way. */
defineProps<{ of: Asked<unknown> }>()
</script>

<template>
  <AppNotice class="first-look" aria-busy="true">
    <slot />
    <template #actions>
      <ProgressBar :label="t('common.loading')" :value="of.progress" />
      <AppButton variant="ghost" @click="of.cancel()">{{ t('common.cancel') }}</AppButton>
    </template>
  </AppNotice>
</template>
