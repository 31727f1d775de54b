<script setup lang="ts" generic="Data">
import type { Asked } from '../../ui/asked'
import { t } from '../../ui/i18n'
import AppButton from './AppButton.vue'
import EmptyState from './EmptyState.vue'
import ProgressBar from './ProgressBar.vue'

/** Shows its slot once there is an answer; until then progress, the error, or that it was cancelled. */
defineProps<{ of: Asked<Data> }>()
defineSlots<{ default(props: { data: Data }): unknown }>()
</script>

<template>
  <EmptyState v-if="of.error !== undefined" role="alert" :title="t('common.failed')" :hint="of.error">
    <AppButton @click="of.refresh()">{{ t('common.retry') }}</AppButton>
  </EmptyState>
  <EmptyState v-else-if="of.cancelled" :title="t('common.cancelled')">
    <AppButton @click="of.refresh()">{{ t('common.retry') }}</AppButton>
  </EmptyState>
  <slot v-else-if="of.data !== undefined" :data="of.data" />
  <EmptyState v-else class="waiting" aria-busy="true" :title="t('common.loading')">
    <ProgressBar :label="t('common.loading')" :value="of.progress" />
    <AppButton variant="ghost" @click="of.cancel()">{{ t('common.cancel') }}</AppButton>
  </EmptyState>
</template>
